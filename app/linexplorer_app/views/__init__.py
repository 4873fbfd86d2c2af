"""One module for each view, by its name. No view imports another, and none is imported unasked."""

from importlib import import_module
from typing import NamedTuple

from linexplorer_app.view import View


class Listed(NamedTuple):
    """What the menus need to know of a view."""

    name: str
    title: str

    def load(self) -> type[View]:
        members = vars(import_module(f"{__name__}.{self.name}")).values()
        kinds = (each for each in members if isinstance(each, type) and issubclass(each, View))
        return next(kind for kind in kinds if vars(kind).get("name") == self.name)


def _listed(**titles: str) -> list[Listed]:
    return [Listed(name, title) for name, title in titles.items()]


GROUPS = {
    "Geometry": _listed(
        scatter="Scatter",
        plane="Plane",
        projection="Projection",
        hat="Hat matrix",
        orthogonalise="Orthogonalise",
    ),
    "Fitting": _listed(
        loss="Loss", likelihood="Likelihood", formulas="Formulas", sampling="Sampling"
    ),
    "Checking": _listed(
        residuals="Residuals",
        observed="Observed and predicted",
        predictors="Predictors",
        qq="Normal Q–Q",
        spread="Spread",
        influence="Influence",
        added="Added variables",
    ),
    "Choosing": _listed(
        subsets="Subsets", path="Penalty path", flexibility="Flexibility", compare="Compare"
    ),
    "Numbers": _listed(summary="Summary", data="Data", profiler="Profiler"),
}
VIEWS = tuple(view for group in GROUPS.values() for view in group)
