"""A step as vectors, with the lengths and angles that they have in n dimensions."""

import math

import numpy as np

from linexplorer.arrays import Matrix, Vector
from linexplorer.theory.orthogonal_steps import Working
from linexplorer_app.plot.drawing.labels import Labels
from linexplorer_app.plot.drawing.markers import Marker
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.space.camera import Camera
from linexplorer_app.state.snapshot import Snapshot

AZIMUTH, ELEVATION = 24, 26
ORIGIN, ALONG, ASIDE, UP = np.vstack([np.zeros(3), np.eye(3)])
BEYOND = 0.22


class Arrows(Panel):
    """z points to the right, and the floor is the span of the earlier columns."""

    working: Working
    progress = 1.0

    def __init__(self) -> None:
        self.frame: Camera = Camera(0, 0)
        self._subject: object = None

    def show(self, snapshot: Snapshot) -> None:
        self.snapshot, sides = snapshot, self.working.sides
        self._vector: Vector = sides / (math.hypot(*sides) or 1.0)
        subject = self.working.step, self.working.basis.order, snapshot.study
        if subject != self._subject:
            self._subject = subject
            self.fit_to_data()

    def fit_to_data(self) -> None:
        along, aside, up = self._vector
        angles = (AZIMUTH, ELEVATION) if aside else (0, 0)
        self.frame.go_to(*angles)
        self._floor = np.add([[min(along, 0), max(along, 0.3)], [0, aside]], [-0.1, BEYOND])
        tips = np.array([self._vector, [0, aside, up], ORIGIN]).T
        self._extent = self.frame.centre_on(np.hstack([self._corners, tips]), *angles)

    def arrange(self) -> None:
        self.frame.show_whole(self._extent, self.room, (56, 64))

    def paint(self, sketch: Sketch) -> None:
        theme, vector = sketch.theme, self._vector
        is_removal = self.working.step.kind == "remove"
        shadow, moved = vector * ALONG, vector * ALONG * self.progress
        z = ALONG * (self._floor[0, 1] - 0.04)
        with sketch.clipped(self.room):
            if vector[1]:
                self._paint_floor(sketch)
            self._arrow(sketch, ORIGIN, z, Stroke(theme.ink, 1.3))
            self._dashes(sketch, vector, shadow)
            self._right_angle(sketch, ORIGIN if is_removal else shadow, vector - shadow)
            labels = Labels(sketch, self.room)
            rest = (ORIGIN, vector - moved) if is_removal else (moved, vector)
            for ends in ((ORIGIN, z), (ORIGIN, vector), rest, (vector, shadow)):
                labels.keep_off(*map(self._at, ends))
            self._arrow(sketch, ORIGIN, shadow if is_removal else moved, Stroke(theme.fit, 3))
            if is_removal:
                self._arrow(sketch, vector, vector - moved, Stroke(theme.fit, 1.4, 0.9, (3, 2)))
            self._arrow(sketch, rest[0], rest[1], Stroke(theme.residual, 2.6))
            self._arrow(sketch, ORIGIN, vector, Stroke(theme.data, 2.6))
            sketch.dots(self._at(ORIGIN), Marker(2.5, theme.ink, theme.ink))
            whole, left, onto = self._names()
            labels.put(self._at(vector), Words(whole, theme.data, 14, True), (1, -1))
            labels.put(self._at(z), Words(onto, theme.ink, 14, True), (1, 0.3), 4)
            labels.put(self._at(shadow / 2), Words("projection", theme.fit, 12, True), (0, 1))
            if self.progress > 0.3 and left:
                at = self._at(rest[1] if is_removal else (rest[0] + rest[1]) / 2)
                side = (-1, -1) if is_removal else (1, 0)
                labels.put(at, Words(left, theme.residual, 14, True), side)

    def _names(self) -> tuple[str, str, str]:
        """Of the vector, of what is left of it, and of what it is projected on."""
        working, (kind, j, k) = self.working, self.working.step
        onto = working.label("z", k) + " = 1" * working.is_onto_ones
        if kind == "remove":
            x = working.label("x", j)
            left = "new rest" if k + 1 < j else working.label("z", j)
            return f"rest of {x}" if k else x, left, onto
        if working.is_onto_ones:
            return "y", "y − ȳ", onto
        return "y − ȳ" if working.basis.fit.model.intercept else "y", "", onto

    @property
    def _corners(self) -> Matrix:
        along, aside = self._floor
        return np.array([along[[0, 1, 1, 0, 0]], aside[[0, 0, 1, 1, 0]], np.zeros(5)])

    def _at(self, vector: Vector) -> Vector:
        return self.frame.pixel(*vector)

    def _arrow(self, sketch: Sketch, tail: Vector, tip: Vector, stroke: Stroke) -> None:
        sketch.arrow(self._at(tail), self._at(tip), stroke)

    def _dashes(self, sketch: Sketch, *through: Vector) -> None:
        points = self.frame.pixels(np.array(through).T)
        sketch.curve(points, Stroke(sketch.theme.muted, 1, 0.8, (3, 3)))

    def _right_angle(self, sketch: Sketch, corner: Vector, across: Vector) -> None:
        if self.progress == 1 and (length := math.hypot(*across)) * self.frame.scale > 14:
            size = 11 / self.frame.scale
            a, b = ALONG * size * (-1 if corner[0] > 0 else 1), across * size / length
            points = self.frame.pixels((corner + np.array([a, a + b, b])).T)
            sketch.curve(points, Stroke(sketch.theme.ink, 1.2))

    def _paint_floor(self, sketch: Sketch) -> None:
        theme, outline = sketch.theme, self.frame.pixels(self._corners)
        foot = self._vector * (1 - UP)
        sketch.area(outline, theme.fit, 0.09)
        sketch.curve(outline, Stroke(theme.fit, 1, 0.4))
        self._dashes(sketch, self._vector, foot, foot * ALONG)
        if self.working.step.kind == "remove":
            self._dashes(sketch, self._vector * (1 - ALONG), foot * ASIDE, ORIGIN)
        which = "earlier " * (self.working.step.kind == "remove")
        words = Words(f"The floor is in the span of the {which}columns", theme.muted, 11)
        sketch.text(
            (self.room.left() + 12, self.room.bottom() - 14), words.elided(self.room.width() - 14)
        )
