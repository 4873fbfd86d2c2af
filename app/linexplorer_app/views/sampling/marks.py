"""What the charts of samples and the race draw and name alike."""

import numpy as np

from linexplorer.arrays import Matrix, Vector
from linexplorer.fitting.fit import Fit
from linexplorer.wording import UNDEFINED
from linexplorer_app.plot.drawing.rectangle import NO_EDGE
from linexplorer_app.plot.drawing.sketch import Sketch


def coefficient_name(fit: Fit, column: int) -> str:
    each = fit.design.columns[column]
    return "Intercept" if each.term is None else f"Coefficient of {each.label}"


def percent(share: float) -> str:
    return UNDEFINED if np.isnan(share) else f"{share:.1%}"


def tally(values: Vector, centre: float, sd: float, total: int) -> Matrix:
    """The left and right edge and the count of each bar. A larger `total` gets narrower ones."""
    width = sd / (2 if total < 300 else 4 if total < 3000 else 6)
    places, counts = np.unique(np.floor((values - centre) / width), return_counts=True)
    return np.array([centre + places * width, centre + (places + 1) * width, counts])


def paint_bars(sketch: Sketch, edges: Matrix, colour: str, alpha: float) -> None:
    """`edges` holds each bar's left, right, top and bottom on screen."""
    left, right, top, bottom = edges.round()
    top = np.minimum(top, bottom - 2)  # a lone sample among thousands still shows
    sizes = np.array([np.maximum(right - left, 1), bottom - top])
    sketch.boxes(np.array([left, top]), sizes, colour, alpha, NO_EDGE)
