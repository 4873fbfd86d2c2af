"""A flat frame with two axes."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPixmap

from linexplorer.arrays import Matrix, Vector
from linexplorer_app.plot.drawing.memo import Memo
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke, edges_of
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.space.frame import TINY, Frame
from linexplorer_app.plot.space.ticks import Ruler, Ticks

TITLE_ROOM, TICK_ROOM, RIGHT_ROOM = 22, 20, 14


class Axes(Frame):
    def __init__(self) -> None:
        super().__init__(2)
        self.rulers: tuple[Ruler, ...] = Ruler(""), Ruler("")
        self._arranged: Any = None
        self._left_room = 0.0
        self._picture: Memo[QPixmap] = Memo()
        # The mouse can reach axes that have had no room to be arranged in.
        self._corner: Vector = np.zeros(2)
        self._scale: Vector = np.ones(2)

    def arrange(self, room: QRectF, steady: bool) -> None:
        """With `steady` the margin keeps its width, lest the plot slide under the mouse."""
        state = QRectF(room), self.box.tobytes(), self.rulers, steady
        if state == self._arranged:
            return
        self._arranged = state
        (x_low, x_high), (y_low, y_high) = self.box.tolist()
        height = max(room.height() - TITLE_ROOM - TICK_ROOM - 4, 10)
        upright = self.rulers[1].ticks(y_low, y_high, height, upright=True)
        widest = max((Words(text, "", 11).width for _, text in upright), default=0)
        if not (steady and self._left_room):
            self._left_room = max(widest, 26) + 9
        left = room.left() + TITLE_ROOM + round(self._left_room)
        self.area = area = QRectF(
            left, room.top() + 4, max(room.right() - RIGHT_ROOM - left, 10), height
        )
        self._corner = np.array([area.left(), area.bottom()])
        self._scale = [area.width(), -area.height()] / (self.box[:, 1] - self.box[:, 0])
        self._map = np.array([self.box[:, 0], self._scale, self._corner])[:, [0, 1, 1], None]
        self._ticks = self.rulers[0].ticks(x_low, x_high, area.width()), upright

    @property
    def state(self) -> object:
        """All that `paint` depends on."""
        return self.box.tobytes(), self.rulers, self.area.getRect()

    def paint_on_paper(self, sketch: Sketch, room: QRectF) -> None:
        """Covers `room`, from a picture for as long as the axes keep still."""
        sketch.backdrop(self._picture, self.state, room, self.paint)

    def paint(self, sketch: Sketch) -> None:
        area, theme, (x_ticks, y_ticks) = self.area, sketch.theme, self._ticks
        left, top, right, bottom = edges_of(area)
        starts, ends = self._grid_lines(x_ticks, y_ticks)
        sketch.segments(starts, ends, Stroke(theme.grid), smooth=False)
        edges = np.array([[left, left, right], [top, bottom, bottom]])
        sketch.segments(edges[:, :2], edges[:, 1:], Stroke(theme.rule), smooth=False)
        for x, text in self._with_room(x_ticks):
            sketch.text((x, bottom + 11), Words(text, theme.muted, 11), (0.5, 0.5))
        for y, (_, text) in zip(starts[1, len(x_ticks) :].tolist(), y_ticks, strict=True):
            sketch.text((left - 5, y), Words(text, theme.muted, 11), (1, 0.5))
        self._paint_titles(sketch)

    def paint_crosshair(self, sketch: Sketch, x: float, y: float) -> None:
        """Through a place on screen."""
        area = self.area
        starts, ends = [[area.left(), x], [y, area.top()]], [[area.right(), x], [y, area.bottom()]]
        sketch.segments(starts, ends, Stroke(sketch.theme.ink, 1, 0.55, (3, 3)), smooth=False)

    def pixels(self, coordinates: Matrix) -> Matrix:
        low, scale, corner = self._map[:, : len(coordinates)]
        result: Matrix = coordinates - low
        result *= scale
        result += corner
        return result

    def point_at(self, pixel: Vector) -> Vector:
        point: Vector = self.box[:, 0] + (pixel - self._corner) / self._scale
        return point

    def shift(self, offset: Vector, modifiers: Qt.KeyboardModifier) -> Vector:
        if modifiers & Qt.KeyboardModifier.ShiftModifier:
            offset = offset * (np.arange(2) == np.abs(offset).argmax())
        return offset / self._scale

    def navigate(self, offset: Vector, panning: bool) -> None:
        self.box, self.is_users = self.box - (offset / self._scale)[:, None], True

    def zoom(self, factor: float, at: Vector) -> None:
        centre = self.point_at(at)[:, None]
        box = centre + (self.box - centre) / factor
        span, size = box[:, 1] - box[:, 0], np.abs(box).max(axis=1)
        if (span > np.maximum(1e-14 * size, TINY)).all() and (size < 1e290).all():
            self.box, self.is_users = box, True

    def _paint_titles(self, sketch: Sketch) -> None:
        area, theme = self.area, sketch.theme
        across, upright = (Words(ruler.title, theme.ink) for ruler in self.rulers)
        below = area.center().x(), area.bottom() + TICK_ROOM + TITLE_ROOM / 2 - 2
        sketch.text(below, across.shrunk(area.width(), 10).elided(area.width()), (0.5, 0.5))
        # A long title reaches down beside the ticks, and not up into the caption.
        room = area.height() + TICK_ROOM + TITLE_ROOM / 2
        upright = upright.shrunk(room, 9).elided(room)
        middle = max(area.center().y(), area.top() + upright.width / 2)
        sketch.upright_text((area.left() - self._left_room - TITLE_ROOM / 2 + 2, middle), upright)

    def _with_room(self, across: Ticks) -> Iterator[tuple[float, str]]:
        """The labels that neither touch the one before nor stick out, at their pixels."""
        reached = -np.inf
        for value, text in across:
            x = self._corner[0] + (value - self.box[0, 0]) * self._scale[0]
            half = Words(text, "", 11).width / 2
            if reached + 3 < x - half and x + half <= self.area.right() + RIGHT_ROOM:
                reached = x + half
                yield x, text

    def _grid_lines(self, across: Ticks, upright: Ticks) -> tuple[Matrix, Matrix]:
        starts, ends = (
            np.repeat(self.box[:, [end]], len(across) + len(upright), 1) for end in (0, 1)
        )
        starts[0, : len(across)] = ends[0, : len(across)] = [value for value, _ in across]
        starts[1, len(across) :] = ends[1, len(across) :] = [value for value, _ in upright]
        return self.pixels(starts), self.pixels(ends)
