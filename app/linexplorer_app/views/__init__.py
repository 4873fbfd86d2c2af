"""One file for each view. No view imports another."""

from linexplorer_app.view import View
from linexplorer_app.views.added import Added
from linexplorer_app.views.data import Data
from linexplorer_app.views.influence import InfluenceView
from linexplorer_app.views.observed import Observed
from linexplorer_app.views.plane import Plane
from linexplorer_app.views.predictors import Predictors
from linexplorer_app.views.profiler import Profiler
from linexplorer_app.views.projection import ProjectionView
from linexplorer_app.views.qq import NormalQuantiles
from linexplorer_app.views.residuals import Residuals
from linexplorer_app.views.scatter import Scatter
from linexplorer_app.views.spread import Spread
from linexplorer_app.views.summary import Summary

VIEWS: tuple[type[View], ...] = (
    Scatter,
    Plane,
    ProjectionView,
    Residuals,
    Observed,
    Predictors,
    NormalQuantiles,
    Spread,
    InfluenceView,
    Added,
    Summary,
    Data,
    Profiler,
)
