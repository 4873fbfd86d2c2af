"""The loss over two coefficients, seen from above."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF, Qt

from linexplorer.arrays import Matrix, Vector
from linexplorer.wording import number
from linexplorer_app.plot.axes import Axes
from linexplorer_app.plot.labels import Labels
from linexplorer_app.plot.sketch import Sketch, text_box
from linexplorer_app.plot.words import Words
from linexplorer_app.views.loss import floor
from linexplorer_app.views.loss.panel import LossPanel

NO_KEYS = Qt.KeyboardModifier.NoModifier


class Contours(LossPanel):
    frame: Axes

    def __init__(self, set_line: Callable[[Vector], None]) -> None:
        super().__init__(set_line)
        self.frame = Axes()
        self._arranged: object = None

    def bounds(self) -> Matrix:
        return self.scene.bounds(self.scene.radius)

    def reframe(self) -> None:
        super().reframe()
        self.stretch, self._core = floor.stretch_of(self), self.frame.box

    def arrange(self) -> None:
        """The box takes the shape of the axes, whose margin in turn depends on the box."""
        frame = self.frame
        frame.rulers = self.scene.rulers[:2]
        if self._state == self._arranged:
            return
        core = frame.box if frame.is_users else self._core
        for steady in (self.is_navigating, self.is_navigating):
            frame.arrange(self.room, steady)
            frame.box = floor.proportioned(
                core, self.stretch * frame.area.width() / frame.area.height()
            )
        frame.arrange(self.room, steady=True)
        self._arranged = self._state

    @property
    def _state(self) -> object:
        return QRectF(self.room), self.frame.box.tobytes(), self.frame.rulers

    def paint(self, sketch: Sketch) -> None:
        self.frame.paint(sketch)
        super().paint(sketch)

    def paint_surface(self, sketch: Sketch, labels: Labels) -> None:
        scene, box, theme = self.scene, self.frame.box, sketch.theme
        contours, corners = scene.section.contours, floor.corners_of(box)
        radii = contours.radius_at(corners)
        rises = floor.round_rises(float(radii.max() ** 2))
        per_pixel = math.hypot(*(contours.root * self.frame.shift(np.ones(2), NO_KEYS)).ravel())
        rises = rises[np.sqrt(rises) > 6 * per_pixel]  # thinner ones would run together
        rings = contours.outlines(np.sqrt(rises), box)
        floor.paint_rings(sketch, [self.frame.pixels(ring) for ring in rings])
        if scene.ball:
            self.frame.paint_crosshair(sketch, *self.at(np.zeros(2)))
        floor.paint_map(sketch, self, self.frame.pixels)
        self._name_rings(sketch, labels, rises, corners[:, radii[:2].argmax()], radii[:2].max())
        if self.overlays.axes and len(contours.root) and not scene.ball:
            self._name_axes(theme.muted)

    def _name_rings(
        self, sketch: Sketch, labels: Labels, rises: Vector, corner: Vector, radius: float
    ) -> None:
        """By how far each is above the least, along the way from there to a corner."""
        best = self.scene.section.best
        places = self.frame.pixels(best[:, None] + np.outer(corner - best, np.sqrt(rises) / radius))
        last = self.at(best)
        for at, rise in zip(places.T, rises, strict=True):
            words = Words(f"+{number(rise, 1)}", sketch.theme.residual, 10)
            box = text_box(at, words, (0.5, 0.5))
            is_clear = math.dist(at, self.at(best)) > 70 and math.dist(at, last) > words.width
            if is_clear and self.stage.contains(box):
                sketch.text(last := at, words, (0.5, 0.5), backed=True)
                labels.reserve(box)

    def _name_axes(self, colour: str) -> None:
        contours, box = self.scene.section.contours, self.frame.box
        steepness, directions = contours.axes()
        centre = self.at(contours.centre)
        for name, each, direction in zip(("λ₁", "λ₂"), steepness, directions, strict=True):
            ends = self.frame.pixels(floor.chord(contours.centre, direction, box))
            end = ends[:, int((ends[0] - ends[1] / 9).argmax())]
            self.label(
                centre + 0.9 * (end - centre),
                f"{name} = {number(2 * each**2, 3) if each else 0}",
                colour,
                (-1, -1),
            )
