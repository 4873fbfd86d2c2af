"""Layouts as boxes, and how boxes nest into the splits that docks are made of."""

import math
from collections.abc import Mapping, Sequence

from linexplorer.document.study import Study

Box = Sequence[float]
"""Left, top, right and bottom, as shares of the room."""
Places = Mapping[str, Box]

FIT = "scatter or plane"


def in_columns(*columns: tuple[float, Mapping[str, float]]) -> Places:
    """Each column is its share of the width, and its views with their shares of the height."""
    places, left = {}, 0.0
    for width, views in columns:
        right, top = left + width / sum(each for each, _ in columns), 0.0
        for name, height in views.items():
            places[name] = left, top, right, (top := top + height / sum(views.values()))
        left = right
    return places


EVERYDAY = {
    "Explore": in_columns(
        (57, {FIT: 72, "summary": 28}), (43, {"projection": 60, "residuals": 40})
    ),
    "Geometry": in_columns((42, {FIT: 62, "residuals": 38}), (58, {"projection": 100})),
    "Diagnose": in_columns(
        (50, {"residuals": 50, "spread": 50}), (50, {"qq": 50, "influence": 50})
    ),
    "Predict": in_columns(
        (62, {"profiler": 68, "summary": 32}), (38, {"observed": 50, "predictors": 50})
    ),
    "Data": in_columns((56, {"data": 100}), (44, {FIT: 64, "summary": 36})),
}
THEORY = {
    "Guess the line": in_columns((58, {FIT: 100}), (42, {"loss": 100})),
    "Loss": in_columns((40, {FIT: 62, "summary": 38}), (60, {"loss": 100})),
    "Likelihood": in_columns((72, {"likelihood": 100}), (28, {"residuals": 50, "qq": 50})),
    "Hat matrix": in_columns((50, {"scatter": 62, "influence": 38}), (50, {"hat": 100})),
    "Orthogonalise": in_columns((68, {"orthogonalise": 100}), (32, {FIT: 60, "summary": 40})),
    "Formulas": in_columns((44, {FIT: 58, "projection": 42}), (56, {"formulas": 100})),
    "Sampling": in_columns((32, {FIT: 62, "summary": 38}), (68, {"sampling": 100})),
}
CHOOSING = {
    "Subsets": in_columns((66, {"subsets": 100}), (34, {"observed": 50, "summary": 50})),
    "Shrinkage": in_columns((56, {"path": 100}), (44, {"loss": 66, "summary": 34})),
    "Flexibility": in_columns((50, {"scatter": 68, "residuals": 32}), (50, {"flexibility": 100})),
    "Compare": in_columns((66, {"compare": 100}), (34, {FIT: 55, "residuals": 45})),
}
LAYOUTS = EVERYDAY | THEORY | CHOOSING
PURPOSES = {
    "Explore": "The fit, its numbers and its residuals",
    "Geometry": "The fit as a projection",
    "Diagnose": "Check the assumptions, and look for outliers",
    "Predict": "Predictions and their intervals",
    "Data": "The table as a sheet, to edit, sort and filter",
    "Subsets": "Select a model, by best subsets or stepwise selection",
    "Shrinkage": "The paths of ridge and the lasso",
    "Flexibility": "Overfitting and cross-validation",
    "Compare": "Models side by side",
}
"""In the words that someone would search for."""


def side_by_side(names: Sequence[str]) -> Places:
    """In one row, or in several when that would leave them too narrow."""
    names = list(dict.fromkeys(names))
    width = math.ceil(len(names) / math.ceil(len(names) / 4)) if names else 0
    return in_columns(*((1, dict.fromkeys(names[i::width], 1)) for i in range(width)))


def divided(places: Places, axis: int) -> list[Places]:
    """The groups that straight cuts across the axis separate, in order."""
    groups: list[dict[str, Box]] = []
    reach = -math.inf
    for name, box in sorted(places.items(), key=lambda item: item[1][axis]):
        if box[axis] >= reach - 1e-6:
            groups.append({})
        groups[-1][name], reach = box, max(reach, box[axis + 2])
    return list(groups)


def first(places: Places) -> str:
    return min(places, key=lambda name: tuple(places[name][:2]))


def fit_view(study: Study) -> str:
    """What stands for `FIT` in a layout."""
    numeric = study.observations.design.numeric_predictors if study.observations else []
    return "plane" if len(numeric) > 1 else "scatter"


def places_in(layout: str, study: Study) -> Places:
    return {fit_view(study) if name == FIT else name: box for name, box in LAYOUTS[layout].items()}
