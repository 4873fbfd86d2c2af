"""The surface that panels are painted on."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QRegion, QResizeEvent, QTransform
from PySide6.QtWidgets import QWidget

from linexplorer.arrays import Vector
from linexplorer_app.controls.faults import reported
from linexplorer_app.plot.drawing.pacing import SLICES
from linexplorer_app.plot.drawing.sketch import Sketch
from linexplorer_app.plot.panel import Panel
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.theme import LIGHT

SETTLE_MILLISECONDS = 150


class Canvas(QWidget):
    """Lays panels out in a grid under a caption. The mouse goes through it, to its view."""

    failed = Signal()

    def __init__(self, parent: QWidget, paint_on_top: Callable[[Sketch], None]) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.panels: Sequence[Panel] = ()
        self._theme, self._margins, self._paint_on_top = LIGHT, (0, 0), paint_on_top
        self._zoom = 1.0
        self._figure_room: QRectF | None = None
        self._settle = QTimer(self, singleShot=True, interval=SETTLE_MILLISECONDS)
        self._settle.timeout.connect(self._come_to_rest)
        self._go_on = QTimer(self, singleShot=True, interval=0)
        self._go_on.timeout.connect(self._catch_up)

    def present(
        self, panels: Sequence[Panel], snapshot: Snapshot, margins: tuple[int, int]
    ) -> None:
        """`margins` are kept free above and below the panels."""
        for panel in self.panels:
            if panel not in panels:
                panel.rest()
        self.panels, self._theme, self._margins = panels, snapshot.theme, margins
        self._zoom = snapshot.zoom
        self.refresh()

    @property
    def room(self) -> QRectF:
        """All of it, in the units that it is painted in."""
        zoom = self._zoom
        return self._figure_room or QRectF(0, 0, self.width() / zoom, self.height() / zoom)

    def from_widget(self, widget: QWidget, at: QPointF) -> Vector:
        return np.array((self.mapFrom(widget, at) / self._zoom).toTuple())

    def to_widget(self, widget: QWidget, at: Vector) -> QPoint:
        return self.mapTo(widget, QPoint(*(round(c) for c in at.clip(-1e6, 1e6) * self._zoom)))

    def refresh(self) -> None:
        room = self.room
        across, down = int(room.width()), int(room.height()) - sum(self._margins)
        count = len(self.panels)
        # The grid whose cells come nearest to a pleasant shape.
        columns = max(
            range(1, count + 1),
            key=lambda c: min(across / c, 1.3 * down / math.ceil(count / c)),
            default=1,
        )
        width, height = across // columns, down // max(math.ceil(count / columns), 1)
        for i, panel in enumerate(self.panels):
            top = self._margins[0] + i // columns * height
            panel.room = QRectF(i % columns * width, top, max(width, 20), max(height, 20))
            if panel.share:
                edges = zip(panel.share, (across, down) * 2, strict=True)
                # An edge beyond 1 is in pixels, for a strip that keeps its size.
                x0, y0, x1, y1 = (round(e if e > 1 else e * side) for e, side in edges)
                panel.room = QRectF(x0, self._margins[0] + y0, max(x1 - x0, 20), max(y1 - y0, 20))
            panel.arrange()
        self.update()

    def stir(self, panel: Panel) -> None:
        """For motion with no release, such as the wheel's: it ends when nothing more comes."""
        panel.is_navigating = True
        self._settle.start()
        self.refresh()

    @property
    def is_complete(self) -> bool:
        return all(panel.is_complete for panel in self.panels)

    def paint_panels(self, sketch: Sketch) -> None:
        with np.errstate(all="ignore"):  # what is undefined or out of range is simply not drawn
            for panel in self.panels:
                panel.paint(sketch)
            if self.panels:
                self._paint_on_top(sketch)

    def paint_figure(
        self, sketch: Sketch, room: QRectF, pause: Callable[[], object] = lambda: None
    ) -> None:
        """With every row, and as if the mouse were elsewhere."""
        before = [(p, (p.pointer, p.active_handle, p.is_pointed_at)) for p in self.panels]
        for panel in self.panels:
            panel.pointer, panel.active_handle, panel.is_pointed_at = None, None, False
        self._figure_room = room
        try:
            self._come_to_rest()
            self._rehearse(sketch.pixel_ratio, pause)
            self.paint_panels(sketch)
        finally:
            for panel, pointing in before:
                panel.pointer, panel.active_handle, panel.is_pointed_at = pointing
            self._figure_room = None
            self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        with reported(self.failed.emit):
            self.refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        with reported(self.failed.emit), QPainter(self) as painter:
            for box in self._bare():  # type: ignore[attr-defined]
                painter.fillRect(box, self._theme.paper)
            painter.scale(self._zoom, self._zoom)
            self.paint_panels(Sketch(painter, self._theme, self.devicePixelRatioF() * self._zoom))
            if not self.is_complete:
                SLICES.want()
                self._go_on.start()

    def _bare(self) -> QRegion:
        region, zoom = QRegion(self.rect()), QTransform.fromScale(self._zoom, self._zoom)
        for panel in self.panels:
            if panel.is_opaque:
                region -= QRegion(zoom.mapRect(panel.room).toRect().adjusted(2, 2, -2, -2))
        return region

    def _rehearse(self, pixel_ratio: float, pause: Callable[[], object]) -> None:
        """Paints on nothing until all is complete, since it is painting that places the rows."""
        nothing = QImage(1, 1, QImage.Format.Format_RGB32)
        with QPainter(nothing) as painter:
            while True:
                self.paint_panels(Sketch(painter, self._theme, pixel_ratio, is_figure=True))
                pause()
                if self.is_complete:
                    return
                self._catch_up()

    def _catch_up(self) -> None:
        SLICES.begin()
        for panel in self.panels:
            panel.catch_up()
        self.refresh()

    def _come_to_rest(self) -> None:
        for panel in self.panels:
            panel.is_navigating = False
        self.refresh()
