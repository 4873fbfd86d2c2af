"""The map of two coefficients: seen from above, or as the floor under the bowl."""

import math
from collections.abc import Callable

import numpy as np

from linexplorer.arrays import Matrix, Vector
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.views.loss.panel import DASHED, DOTTED, LossPanel

RINGS = 11
EVEN_UP_TO, DRAWN_AS = 6.0, 2.0

Place = Callable[[Matrix], Matrix]


def stretch_of(panel: LossPanel) -> float:
    """How much larger a unit is drawn on the second axis than on the first.

    Scales only differ where the bowl would be too thin to see, and never so as to make it round.
    """
    ratio = float(np.divide(*panel.scene.reach))
    if panel.overlays.is_even or 1 / EVEN_UP_TO <= ratio <= EVEN_UP_TO:
        return 1.0
    return ratio / DRAWN_AS if ratio > 1 else ratio * DRAWN_AS


def proportioned(box: Matrix, ratio: float) -> Matrix:
    """Widened along one axis, so that the first is `ratio` times as long as the second."""
    width, height = np.diff(box)[:, 0]
    half = np.array([max(width, height * ratio), max(height, width / ratio)]) / 2
    return np.column_stack([box.mean(axis=1) - half, box.mean(axis=1) + half])


def round_rises(most: float) -> Vector:
    """The largest numbers like 1, 2, 5, 10 … below `most`, in rising order."""
    if not 1e-290 < most < 1e290:
        return np.empty(0)
    top = math.floor(math.log10(most))
    rises = np.outer(10.0 ** np.arange(top - RINGS // 3 - 1, top + 1), [1, 2, 5]).ravel()
    return rises[rises < most][-RINGS:]


def rise_names(rises: Vector) -> list[str]:
    """All in full, or all as powers of ten."""
    is_plain = ((rises > 9e-5) & (rises < 1e7)).all()
    return [f"+{rise:,.7g}" if is_plain else f"+{rise:.0e}".replace("-", "−") for rise in rises]


def corners_of(box: Matrix) -> Matrix:
    return np.array([box[0, [0, 1, 1, 0]], box[1, [0, 0, 1, 1]]])


def paint_rings(sketch: Sketch, rings: list[Matrix], strength: float = 1.0) -> None:
    """In pixels. Each adds its tint to those around it, so the colour deepens downhill."""
    colour = sketch.theme.residual
    for ring in rings:
        sketch.area(ring, colour, 0.04 * strength)
    for ring in rings:
        sketch.curve(ring, Stroke(colour, 1, 0.5 * strength))


def paint_map(sketch: Sketch, panel: LossPanel, place: Place) -> None:
    """All that lies flat besides the contours. `place` turns coefficients into pixels."""
    scene, overlays, theme, box = panel.scene, panel.overlays, sketch.theme, panel.frame.box[:2]
    contours = scene.section.contours
    if overlays.region and scene.region:
        outline = place(scene.region.outlines(np.ones(1), box)[0])
        sketch.area(outline, theme.fit, 0.16)
        sketch.curve(outline, Stroke(theme.fit, 1.5, 1, DASHED))
    if scene.ball and scene.estimate is not None and scene.slopes:
        outline = scene.ball.outline()
        if len(scene.slopes) == 1:  # the intercept is free, so the ball is a strip
            strip = box + np.diff(box) * [-0.1, 0.1]
            strip[scene.slopes] = -scene.ball.radius, scene.ball.radius
            outline = corners_of(strip)[:, [0, 1, 2, 3, 0]]
        sketch.area(place(outline), theme.data, 0.16)
        sketch.curve(place(outline), Stroke(theme.data, 1.8))
    if scene.estimate is not None and len(contours.root):
        radius = contours.radius_at(scene.estimate[:, None])
        if radius[0]:
            sketch.curve(place(contours.outlines(radius, box)[0]), Stroke(theme.fit, 1.8))
    steepness, directions = contours.axes
    for k, direction in enumerate(directions if len(contours.root) else ()):
        ends = chord(contours.centre, direction, box)
        if not steepness[k]:
            sketch.curve(
                place(ends), Stroke(theme.fit if scene.estimate is None else theme.muted, 2)
            )
        elif overlays.axes and scene.has_axes:
            sketch.curve(place(ends), Stroke(theme.ink, 1, 0.7, DOTTED))


def chord(centre: Vector, direction: Vector, box: Matrix) -> Matrix:
    """The ends of the part of a line that is within the box."""
    crossings = np.sort((box - centre[:, None]) / direction[:, None], axis=1)
    along = np.array([crossings[:, 0].max(), crossings[:, 1].min()])
    return centre[:, None] + direction[:, None] * (along if along[0] < along[1] else np.zeros(2))
