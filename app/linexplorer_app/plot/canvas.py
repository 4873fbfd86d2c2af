"""The surface that panels are painted on."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QVBoxLayout, QWidget

from linexplorer_app.controls.faults import reported
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.qt_arrays import pg
from linexplorer_app.plot.sketch import Sketch
from linexplorer_app.theme import LIGHT, Theme

SETTLE_MILLISECONDS = 150


class _Drawing(QGraphicsItem):
    """One item paints everything, in pixels: Qt loses lines at data coordinates like 1.7e9."""

    def __init__(self, paint: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._paint = paint

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 1e5, 1e5)

    def paint(self, painter: QPainter, *_: Any) -> None:
        with reported():
            self._paint(painter)


class Canvas(QWidget):
    """Lays panels out in a grid under a caption. The mouse goes through it, to its view."""

    def __init__(self, parent: QWidget, paint_on_top: Callable[[Sketch], None]) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.panels: Sequence[Panel] = ()
        self._theme, self._margins, self._paint_on_top = LIGHT, (0, 0), paint_on_top
        self._view = pg.GraphicsView(self, background=LIGHT.paper)
        self._view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._view.setAcceptDrops(False)
        self._view.setViewportUpdateMode(self._view.ViewportUpdateMode.FullViewportUpdate)
        self.scene: QGraphicsScene = self._view.scene()
        self.scene.addItem(_Drawing(self._paint))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._view)
        self._settle = QTimer(self, singleShot=True, interval=SETTLE_MILLISECONDS)
        self._settle.timeout.connect(self._come_to_rest)
        self._go_on = QTimer(self, singleShot=True, interval=0)
        self._go_on.timeout.connect(self._catch_up)

    def present(self, panels: Sequence[Panel], theme: Theme, margins: tuple[int, int]) -> None:
        """`margins` are kept free above and below the panels."""
        for panel in self.panels:
            if panel not in panels:
                panel.rest()
        if theme is not self._theme:
            self._view.setBackground(theme.paper)
        self.panels, self._theme, self._margins = panels, theme, margins
        self.refresh()

    def refresh(self) -> None:
        width, height = self.width(), self.height() - sum(self._margins)
        count = len(self.panels)
        # The grid whose cells come nearest to a pleasant shape.
        columns = max(
            range(1, count + 1),
            key=lambda c: min(width / c, 1.3 * height / math.ceil(count / c)),
            default=1,
        )
        width, height = width // columns, height // max(math.ceil(count / columns), 1)
        for i, panel in enumerate(self.panels):
            top = self._margins[0] + i // columns * height
            panel.room = QRectF(i % columns * width, top, max(width, 20), max(height, 20))
            panel.arrange()
        self._view.viewport().update()

    def stir(self, panel: Panel) -> None:
        """For motion with no release, such as the wheel's: it ends when nothing more comes."""
        panel.is_navigating = True
        self._settle.start()
        self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        with reported():
            self.refresh()

    def _catch_up(self) -> None:
        for panel in self.panels:
            panel.catch_up()
        self.refresh()

    def _come_to_rest(self) -> None:
        for panel in self.panels:
            panel.is_navigating = False
        self.refresh()

    def _paint(self, painter: QPainter) -> None:
        sketch = Sketch(painter, self._theme)
        with np.errstate(all="ignore"):  # what is undefined or out of range is simply not drawn
            for panel in self.panels:
                panel.paint(sketch)
            if self.panels:
                self._paint_on_top(sketch)
        if not all(panel.is_complete for panel in self.panels):
            self._go_on.start()
