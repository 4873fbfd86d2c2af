"""One file for each view. No view imports another."""

from linexplorer_app.view import View
from linexplorer_app.views.added import Added
from linexplorer_app.views.compare import Compare
from linexplorer_app.views.data import Data
from linexplorer_app.views.flexibility import Flexibility
from linexplorer_app.views.formulas import Formulas
from linexplorer_app.views.hat import Hat
from linexplorer_app.views.influence import InfluenceView
from linexplorer_app.views.likelihood import Likelihood
from linexplorer_app.views.loss import Loss
from linexplorer_app.views.observed import Observed
from linexplorer_app.views.orthogonalise import Orthogonalise
from linexplorer_app.views.path import PenaltyPath
from linexplorer_app.views.plane import Plane
from linexplorer_app.views.predictors import Predictors
from linexplorer_app.views.profiler import Profiler
from linexplorer_app.views.projection import ProjectionView
from linexplorer_app.views.qq import NormalQuantiles
from linexplorer_app.views.residuals import Residuals
from linexplorer_app.views.sampling import Sampling
from linexplorer_app.views.scatter import Scatter
from linexplorer_app.views.spread import Spread
from linexplorer_app.views.subsets import Subsets
from linexplorer_app.views.summary import Summary

GROUPS: dict[str, tuple[type[View], ...]] = {
    "Geometry": (Scatter, Plane, ProjectionView, Hat, Orthogonalise),
    "Fitting": (Loss, Likelihood, Formulas, Sampling),
    "Checking": (Residuals, Observed, Predictors, NormalQuantiles, Spread, InfluenceView, Added),
    "Choosing": (Subsets, PenaltyPath, Flexibility, Compare),
    "Numbers": (Summary, Data, Profiler),
}
VIEWS = tuple(view for group in GROUPS.values() for view in group)
