"""Draws the hat matrix, and beside it its diagonal."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPixmap

from linexplorer.arrays import Vector
from linexplorer.wording import number
from linexplorer_app.plot.drawing.markers import Marker
from linexplorer_app.plot.drawing.memo import Memo
from linexplorer_app.plot.drawing.qt_arrays import image
from linexplorer_app.plot.drawing.rectangle import NO_EDGE, rectangle
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.input.keyboard import NUDGE
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.space.handle import Handle
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.theme import Theme
from linexplorer_app.views.hat.cells import Cells, Ordering, Window
from linexplorer_app.views.hat.rulers import BELOW, paint_rulers, room_at_left

TOP, GAP, RIGHT = 20, 12, 16
TONES = 24  # on either side of zero
CELL_PIXELS, SIGNED_FROM, NUMBERED_FROM = 2, 7, 38
MOST_BOXES = 10_000


class HeatMap(Panel):
    is_opaque = True
    ordering: Ordering
    cells: Cells

    def __init__(self, workspace: Workspace) -> None:
        self.frame: Window = Window()
        self.limit = 1.0
        """The weight at which the colours are deepest: twice the mean leverage."""
        self._workspace = workspace
        self._weighed: int | None = None
        self._longest, self._left = 1.0, 0
        self._bars = QRectF()
        self._ground: Memo[QPixmap] = Memo()

    def show(self, snapshot: Snapshot) -> None:
        self.snapshot, fit = snapshot, snapshot.study.fit
        assert fit
        self.limit = min(2 * fit.rank / fit.n, 1.0)
        if self.frame.n != fit.n:
            self.frame.show_all(fit.n)

    def fit_to_data(self) -> None:
        self.frame.show_all(self.frame.n)

    def rest(self) -> None:
        self.pointer = None
        self._weigh(None)

    def arrange(self) -> None:
        """The ticks at the left get the room that they need. In a drag it stays as it is."""
        if not (self.snapshot.is_moving and self._left):
            self._place(0)
            down, table = self.frame.sides(self.ordering, CELL_PIXELS)[1], self.snapshot.study.table
            self._left = room_at_left(self.frame.area, down, table, self.ordering.name)
        self._place(self._left)
        self.cells = Cells(self.snapshot, *self.frame.sides(self.ordering, CELL_PIXELS))
        longest = min(1.1 * max(float(self.cells.leverage.max()), self.limit), 1.0)
        self._longest = max(longest, self._longest * self.snapshot.is_moving)

    def _place(self, margin: int) -> None:
        room = self.room.adjusted(margin, TOP, -RIGHT, -BELOW)
        side = max(
            math.floor(
                min(room.height() - 30 * self._has_legend, room.width() - max(room.width() / 5, 56))
            ),
            20,
        )
        bars = min(max(room.width() - side - GAP, 10), 150)
        left = room.left() + max((room.width() - side - GAP - bars) // 2, 0)
        top = room.top() + max((room.height() - 30 - side) // 2, 0)
        self.frame.area = QRectF(left, top, side, side)
        self._bars = QRectF(left + side + GAP, top, bars, side)

    @property
    def pointed_row(self) -> int | None:
        if self.pointer is None or not self.frame.area.united(self._bars).contains(*self.pointer):
            return None
        return self.cells.down.at(self.pointer[1])

    @property
    def pointed_column(self) -> int | None:
        if self.pointer is None or not self.frame.area.contains(*self.pointer):
            return None
        return self.cells.across.at(self.pointer[0])

    def pointed(self) -> None:
        if self.pointer is not None or not self.active_handle:
            self._weigh(self.pointed_row)

    def position_of(self, row: int) -> Vector | None:
        """On the diagonal."""
        across, down = self.cells.across, self.cells.down
        if (j := across.find(row)) is None or (i := down.find(row)) is None:
            return None
        return np.array([across.middles[j], down.middles[i]])

    def handles(self) -> Sequence[Handle]:
        """It lets the keyboard go through the rows."""

        def choose(to: Vector, keys: Qt.KeyboardModifier) -> None:
            pace = np.diff(self.cells.down.edges[:2])[0] / NUDGE if self.pointer is None else 1
            self._weigh(self.cells.down.at(at[1] + (to[1] - at[1]) * pace))

        if (i := self.cells.down.find(self.snapshot.weighed)) is None:
            i = len(self.cells.down.rows) // 2
        at = np.array([self.frame.area.right() + GAP / 2, self.cells.down.middles[i]])
        return [Handle("Row of the hat matrix", at, choose)]

    def paint(self, sketch: Sketch) -> None:
        area = self.frame.area
        key = self.ordering, self.snapshot.study, self.frame.box.tobytes(), area.getRect()
        sketch.backdrop(self._ground, key, self.room, self._paint_ground)
        with sketch.clipped(area):
            self._paint_cells(sketch)
            self._paint_signs(sketch)
        rectangle(sketch, area, edge=Stroke(sketch.theme.rule))
        self._paint_leverage(sketch)
        self._paint_chosen(sketch)

    def _paint_ground(self, sketch: Sketch) -> None:
        table = self.snapshot.study.table
        paint_rulers(sketch, self.frame.area, self._left, self.cells, table, self.ordering.name)
        if self._has_legend:
            self._paint_legend(sketch)

    @property
    def _has_legend(self) -> bool:
        return self.room.height() > 300

    def _weigh(self, cell: int | None) -> None:
        row = None if cell is None else int(self.cells.down.rows[cell])
        if row != (self._weighed if row is None else self._workspace.snapshot.weighed):
            self._weighed = row
            self._workspace.set(weighed=row, hover=row)

    def _paint_cells(self, sketch: Sketch) -> None:
        x, y = self.cells.across.edges, self.cells.down.edges
        scaled = self.cells.entries * (TONES / self.limit) + (TONES + 0.5)
        tones = np.fmin(np.fmax(scaled, 0), 2 * TONES).astype(np.intp)
        palette = _palette(sketch.theme)
        if tones.size > MOST_BOXES or not self.snapshot.is_figure:
            whole = QRectF(x[0], y[0], x[-1] - x[0], y[-1] - y[0])
            sketch.image(whole, image(palette.take(tones)))
            return
        for tone in np.unique(tones):  # a viewer would blur an image of few cells
            i, j = np.nonzero(tones == tone)
            name = QColor(int(palette[tone])).name()
            sizes = np.array([np.diff(x)[j], np.diff(y)[i]])
            sketch.boxes(np.array([x[j], y[i]]), sizes, name, 1.0, Stroke(name, 0.3))

    def _paint_signs(self, sketch: Sketch) -> None:
        """As far as there is room: each number, or else a minus on those below zero."""
        entries, x, y = self.cells.entries, self.cells.across.middles, self.cells.down.middles
        size, theme = float(np.diff(self.cells.down.edges[:2])[0]), sketch.theme
        like = 0.99 * self.limit
        if size >= max(NUMBERED_FROM, Words(number(-like, 2), "", 11).width + 6):
            for (i, j), value in np.ndenumerate(entries):
                is_own = bool(self.cells.down.rows[i] == self.cells.across.rows[j])
                tint = theme.paper if abs(value) > 0.75 * self.limit else theme.ink
                sketch.text(
                    (x[j], y[i]), Words(number(float(value), 2, like), tint, 11, is_own), (0.5, 0.5)
                )
            return
        sketch.curve(self.frame.diagonal, Stroke(theme.ink, 1, 0.2))
        if size >= SIGNED_FROM:
            i, j = np.nonzero(entries < -self.limit / TONES / 2)
            starts, ends = ([x[j] + reach * size, y[i]] for reach in (-0.2, 0.2))
            sketch.segments(starts, ends, Stroke(theme.ink, 1, 0.45), smooth=False)

    def _paint_leverage(self, sketch: Sketch) -> None:
        bars, theme, edges = self._bars, sketch.theme, self.cells.down.edges
        scale = bars.width() / self._longest
        gap = float(edges[1] - edges[0] > 4)
        corners = np.array([np.full(len(edges) - 1, bars.left()), edges[:-1].round()])
        sizes = np.array([self.cells.leverage * scale, np.diff(edges.round()) - gap])
        with sketch.clipped(bars):
            sketch.boxes(corners, sizes, theme.fit, 0.7, NO_EDGE)
        fit = self.snapshot.fit
        assert fit
        mean = bars.left() + fit.rank / fit.n * scale
        dashed = Stroke(theme.ink, 1, 0.7, (3, 3))
        sketch.segments((mean, bars.top()), (mean, bars.bottom()), dashed, smooth=False)
        title = Words("Diagonal: leverage" if bars.width() > 110 else "Leverage", theme.ink)
        sketch.text((bars.left(), bars.top() - 10), title)
        for line, text in enumerate(["mean, p/n", number(fit.rank / fit.n, 3)]):
            words = Words(text, theme.muted, 11)
            sketch.text(
                (max(mean, bars.left() + 28), bars.bottom() + 11 + 14 * line), words, (0.5, 0.5)
            )

    def _paint_legend(self, sketch: Sketch) -> None:
        area, theme = self.frame.area, sketch.theme
        bar = QRectF(self.room.center().x() - 40, area.bottom() + BELOW + 8, 120, 9)
        sketch.image(bar, image(_palette(theme)[None].copy()))
        rectangle(sketch, bar, edge=Stroke(theme.rule))
        limit, middle = number(self.limit, 2), bar.center().y()
        sketch.text(
            (bar.left() - 6, middle), Words(f"weight ≤ −{limit}", theme.muted, 11), (1, 0.5)
        )
        sketch.text((bar.right() + 6, middle), Words(f"≥ {limit}", theme.muted, 11))

    def _paint_chosen(self, sketch: Sketch) -> None:
        snapshot, theme, edges = self.snapshot, sketch.theme, self.cells.down.edges
        selected = int(snapshot.selection[0]) if len(snapshot.selection) == 1 else None
        row = next((r for r in (snapshot.weighed, snapshot.hover, selected) if r is not None), None)
        if (i := self.cells.down.find(row)) is not None:
            whole = self.frame.area.united(self._bars)
            band = QRectF(whole.left(), edges[i] - 1, whole.width(), edges[i + 1] - edges[i] + 2)
            rectangle(sketch, band.intersected(whole), edge=Stroke(theme.selection, 3))
            rectangle(sketch, band.intersected(whole), edge=Stroke(theme.ink))
        if self.active_handle:
            sketch.dots(self.handles()[0].at, Marker(4, theme.selection, theme.ink, 1.2))


@lru_cache(maxsize=4)
def _palette(theme: Theme) -> NDArray[np.uint32]:
    """ARGB, from the deepest negative through the paper to the deepest positive."""
    stops = np.array([QColor(name).getRgb() for name in (theme.data, theme.paper, theme.fit)])
    along = np.linspace(0, 2, 2 * TONES + 1)
    channels = np.array([np.interp(along, range(3), channel) for channel in stops.T])
    return np.asarray(256 ** np.array([2, 1, 0, 3]) @ channels.round(), np.uint32)
