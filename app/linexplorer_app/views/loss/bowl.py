"""The loss over two coefficients as a bowl, standing above its contours."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QRectF

from linexplorer.arrays import Matrix, Vector
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.space.cage import paint_cage
from linexplorer_app.plot.space.camera import Camera
from linexplorer_app.plot.space.handle import Handle
from linexplorer_app.views.loss import floor
from linexplorer_app.views.loss.panel import DOTTED, OWN, LossPanel

AZIMUTHS, ASKEW, ELEVATION = (-24, 24, -38, 38, -52, 52, -66, 66), 34, 24
LEVELS = np.linspace(0, 1, 29)[1:]  # radii, as shares of the rim's
DRAWN, RIBS = slice(3, None, 4), [0, 10, 20, 30, 40, 51, 61, 71]
COMPASS = np.array([np.cos(_ANGLES := np.linspace(0, 2 * np.pi, 90)), np.sin(_ANGLES)]).T


class Bowl(LossPanel):
    frame: Camera

    def __init__(self, set_line: Callable[[Vector], None]) -> None:
        super().__init__(set_line)
        self.frame = Camera(AZIMUTHS[0], ELEVATION)

    @property
    def stage(self) -> QRectF:
        return self.room

    def bounds(self) -> Matrix:
        return self.scene.bounds_with_height

    def fit_to_data(self) -> None:
        """A long bowl is seen from near one end, where its curve shows."""
        super().fit_to_data()
        contours, spans = self.scene.section.contours, np.diff(self.frame.box[:2])[:, 0]
        (steep, gentle), (_, (x, y)) = contours.in_units_of(spans).axes
        along = math.degrees(math.atan2(x, -y))
        askew = (abs((azimuth - along + 90) % 180 - 90) - ASKEW for azimuth in AZIMUTHS)
        best = int(np.abs(list(askew)).argmin()) if steep > 2 * gentle else 0
        self.frame.go_to(AZIMUTHS[best], ELEVATION)

    def reframe(self) -> None:
        super().reframe()
        self.stretch, box = floor.stretch_of(self), self.frame.box
        self.frame.box = np.vstack([floor.proportioned(box[:2], self.stretch), self._framed[2]])

    def arrange(self) -> None:
        self.frame.fill(self.room)

    def handles(self) -> Sequence[Handle]:
        shadow = self.plain_at(self.scene.point, 0)
        return [*super().handles(), self.handle(f"{OWN}, on the floor", shadow)]

    def plain_at(self, point: Vector, height: float) -> Vector:
        return self.at(point, self.frame.box[2, 0])

    def paint_frame(self, sketch: Sketch) -> None:
        paint_cage(sketch, self.frame, self.scene.rulers)

    def paint_surface(self, sketch: Sketch) -> None:
        scene, box, theme = self.scene, self.frame.box, sketch.theme
        section = scene.section
        depth = box[2, 1] - section.least
        is_seen = depth > 0 and len(section.contours.root) > 0
        radii = math.sqrt(depth) * LEVELS if is_seen else np.empty(0)
        rings = self._within(section.contours.outlines(radii, box[:2]))
        floor.paint_rings(sketch, [self._on_floor(ring) for ring in rings[DRAWN]], 0.7)
        floor.paint_map(sketch, self, lambda points: self._on_floor(self._within(points)))
        shadow = self.plain_at(section.best, 0)
        sketch.segments(shadow, self.at(section.best), Stroke(theme.muted, 1.2, 1, DOTTED))
        if is_seen:
            self._paint_wall(sketch, rings, section.least + radii**2)

    def _paint_wall(self, sketch: Sketch, rings: Matrix, heights: Vector) -> None:
        """Of tinted glass, deeper towards the bottom. A bowl is convex, and so is its outline."""
        colour, section, corners = sketch.theme.residual, self.scene.section, rings.shape[2]
        points, heights = np.hstack(list(rings)), np.repeat(heights, corners)
        pixels = self.lifted(points, heights)
        reaches = COMPASS @ pixels
        for end in np.arange(1, len(rings) + 1)[DRAWN] * corners:
            sketch.area(outline := pixels[:, reaches[:, :end].argmax(axis=1)], colour, 0.055)
        sketch.curve(outline, Stroke(colour, 1, 0.6))
        is_cut = section.rss(points) - section.least < 0.999 * (heights - section.least)
        is_cut &= np.roll(is_cut, 1) & np.roll(is_cut, -1)  # a ring goes on as far as the wall
        walls = np.split(np.where(is_cut, np.nan, pixels), len(rings), axis=1)
        sketch.area(pixels[:, -corners:], colour, 0.09)
        for wall in walls[DRAWN]:
            sketch.curve(wall, Stroke(colour, 1.8) if wall is walls[-1] else Stroke(colour, 1, 0.5))
        ribs = np.stack(walls, axis=2)[:, RIBS]
        sketch.segments(ribs[..., :-1], ribs[..., 1:], Stroke(colour, 1, 0.22))

    def _on_floor(self, points: Matrix) -> Matrix:
        return self.lifted(points, np.full(points.shape[1], self.frame.box[2, 0]))

    def _within(self, points: Matrix) -> Matrix:
        """Those beyond the walls are drawn in towards the minimum."""
        box = self.frame.box[:2]
        centre = self.scene.section.best.clip(*box.T)[:, None]
        offsets = points - centre
        room = np.where(offsets > 0, box[:, 1:], box[:, :1]) - centre
        beyond = np.fmax.reduce(offsets / room, axis=-2, initial=1.0, keepdims=True)
        within: Matrix = centre + offsets / beyond
        return within
