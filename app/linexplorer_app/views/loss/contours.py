"""The loss over two coefficients, seen from above."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF, Qt

from linexplorer.arrays import Matrix, Vector
from linexplorer.wording import number
from linexplorer_app.plot.drawing.sketch import Sketch, text_box
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.space.axes import Axes
from linexplorer_app.views.loss import floor
from linexplorer_app.views.loss.panel import LossPanel
from linexplorer_app.views.loss.scene import Scene

NO_KEYS = Qt.KeyboardModifier.NoModifier
UNSEEN = 3e-4  # of a plot's width: a fraction of a pixel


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
        for _ in range(2):
            frame.arrange(self.room, self.is_navigating)
            frame.box = floor.proportioned(
                core, self.stretch * frame.area.width() / frame.area.height()
            )
        frame.arrange(self.room, steady=True)
        self._arranged = self._state

    @property
    def _state(self) -> object:
        return QRectF(self.room), self.frame.box.tobytes(), self.frame.rulers

    def is_as_at_rest(self) -> bool:
        """As when one row among very many moves."""
        if not (rest := self.resting_scene):
            return False
        (names, now), (old_names, before) = map(self._signature, (self.scene, rest))
        return (names, now.shape) == (old_names, before.shape) and bool(
            (np.abs(now - before) <= UNSEEN * np.abs(before)).all()
        )

    def _signature(self, scene: Scene) -> tuple[list[str], Vector]:
        """What is written on the surface, and where each curve is as seen from its edges."""
        corners, contours = floor.corners_of(self.frame.box), scene.section.contours
        edges = np.hstack([corners, (corners + np.roll(corners, 1, axis=1)) / 2])
        places = [each.radius_at(edges) for each in (contours, scene.region) if each]
        if scene.estimate is not None:
            places.append((corners - scene.estimate[:, None]).ravel())
        return _curvatures(scene), np.concatenate(places)

    def paint_frame(self, sketch: Sketch) -> None:
        self.frame.paint(sketch)

    def paint_surface(self, sketch: Sketch) -> None:
        scene, box = self.scene, self.frame.box
        contours, corners = scene.section.contours, floor.corners_of(box)
        radii = contours.radius_at(corners)
        rises = floor.round_rises(float(radii.max() ** 2))
        per_pixel = math.hypot(*(contours.root * self.frame.shift(np.ones(2), NO_KEYS)).ravel())
        rises = rises[np.sqrt(rises) > 6 * per_pixel]  # thinner ones would run together
        rings = contours.outlines(np.sqrt(rises), box)
        floor.paint_rings(sketch, list(map(self.frame.pixels, rings)))
        if scene.ball:
            self.frame.paint_crosshair(sketch, *self.at(np.zeros(2)))
        floor.paint_map(sketch, self, self.frame.pixels)
        if self.overlays.axes and scene.has_axes:
            self._name_axes(sketch)
        self._name_rings(sketch, rises, corners[:, radii[:2].argmax()], radii[:2].max())

    def _name_rings(self, sketch: Sketch, rises: Vector, corner: Vector, radius: float) -> None:
        """By how far each is above the least, along the way from there to a corner."""
        best = self.scene.section.best
        places = self.frame.pixels(best[:, None] + np.outer(corner - best, np.sqrt(rises) / radius))
        is_clear = np.hypot(*(places.T - self.at(best)).T) > 70
        for at, name in zip(places.T[is_clear], floor.rise_names(rises[is_clear]), strict=True):
            self._write(sketch, at, Words(name, sketch.theme.residual, 10))

    def _name_axes(self, sketch: Sketch) -> None:
        contours, area = self.scene.section.contours, self.stage
        for text, direction in zip(_curvatures(self.scene), contours.axes[1], strict=True):
            ends = self.frame.pixels(floor.chord(contours.centre, direction, self.frame.box))
            words = Words(text, sketch.theme.muted, 11)
            inset = np.array([words.width / 2 + 6, 12])
            low, high = area.topLeft().toTuple() + inset, area.bottomRight().toTuple() - inset
            self._write(sketch, ends[:, (ends[0] + ends[1] / 9).argmax()].clip(low, high), words)

    def _write(self, sketch: Sketch, at: Vector, words: Words) -> None:
        """If there is room."""
        box = text_box(at, words, (0.5, 0.5)).adjusted(-3, -1, 3, 1)
        if self.stage.contains(box) and not any(map(box.intersects, self.written)):
            sketch.text(at, words, (0.5, 0.5), backed=True)
            self.written.append(box)


def _curvatures(scene: Scene) -> list[str]:
    pairs = zip(("λ₁", "λ₂"), scene.section.contours.axes[0], strict=False)
    return [f"{name} = {number(2 * steep**2, 3) if steep else 0}" for name, steep in pairs]
