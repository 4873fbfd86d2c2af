"""The slope from the correlation: the sd box and line, and the line of x on y."""

import math

import numpy as np

from linexplorer.arrays import Matrix
from linexplorer.theory.correlation import Moments
from linexplorer.wording import number
from linexplorer_app.plot.drawing.labels import Labels
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.fits.curves import label_curve
from linexplorer_app.plot.plot_view import Caption
from linexplorer_app.plot.space.axes import Axes
from linexplorer_app.theme import Theme

ALONG = np.linspace(-8, 8, 161)


def paint_sd_box(sketch: Sketch, axes: Axes, m: Moments, labels: Labels) -> None:
    """One sd to the right of the mean, the sd line has risen by one sd, and the fit by r."""
    theme, sign = sketch.theme, math.copysign(1, m.r)
    box = _pixels(axes, m, [-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1])
    sketch.area(box, theme.muted, 0.07)
    sketch.curve(box, Stroke(theme.muted, 1, 0.8))
    sketch.curve(line := _pixels(axes, m, ALONG, sign * ALONG), Stroke(theme.ink, 1.3, 0.8, (6, 3)))
    centre, foot, top = _pixels(axes, m, [0, 1, 1], [0, 0, m.r]).T
    sketch.arrow(centre, foot, Stroke(theme.ink, 1.5))
    sketch.arrow(foot, top, Stroke(theme.fit, 2))
    labels.put((centre + foot) / 2, Words("sd(x)", theme.ink), (0, sign), 4, backed=True)
    labels.put((foot + top) / 2, Words("r · sd(y)", theme.fit, 12, True), (1, 0), backed=True)
    label_curve(labels, axes, line, Words("sd line", theme.ink, 11))


def paint_reverse_line(sketch: Sketch, axes: Axes, m: Moments, labels: Labels) -> None:
    colour = sketch.theme.residual
    sketch.curve(line := _pixels(axes, m, m.r * ALONG, ALONG), Stroke(colour, 1.8, 1, (1.5, 1.5)))
    label_curve(labels, axes, line, Words("x on y", colour, 11, True))


def workings(m: Moments, like: Moments, theme: Theme, is_standard: bool) -> Caption:
    """Numbers keep the decimals that they have in `like`."""

    def n(name: str) -> str:
        return number(getattr(m, name), 4, 1 if name == "r" else getattr(like, name))

    def line(name: str, formula: str, numbers: str) -> list[Words]:
        return [Words(name, theme.fit, 12, True), Words(f" = {formula} = {numbers}", theme.ink)]

    if is_standard:
        return [
            line("slope", "r", n("r")),
            [Words("A point 1 sd out in x is predicted to be only r sds out in y", theme.muted)],
        ]
    product = f"{n('slope')} × {n('x_mean')}"
    product = f"({product})" if "−" in product else product
    return [
        line("slope", "r · sd(y)/sd(x)", f"{n('r')} × {n('y_sd')}/{n('x_sd')} = {n('slope')}"),
        line("intercept", "ȳ − slope · x̄", f"{n('y_mean')} − {product} = {n('intercept')}"),
    ]


def _pixels(axes: Axes, m: Moments, *standard: object) -> Matrix:
    return axes.pixels(np.array(standard) * [[m.x_sd], [m.y_sd]] + [[m.x_mean], [m.y_mean]])
