"""The bar above a view: its title, its controls, and the buttons that every view has."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRect, QSize, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QComboBox, QFrame, QWidget

from linexplorer_app.controls.basic import label

LEFT, TOP, RIGHT, GAP = 12, 3, 3, 2
WIDEST_CONTROL = 170  # when room is short
CHANGES = {QEvent.Type.Resize, QEvent.Type.LayoutRequest, QEvent.Type.Show, QEvent.Type.StyleChange}


class TitleBar(QFrame):
    """Controls that find no room beside the title go to lines below, so a view can be narrow."""

    double_clicked = Signal()

    def __init__(self, title: str, controls: Sequence[QWidget], buttons: Sequence[QWidget]) -> None:
        super().__init__()
        self.setObjectName("titlebar")
        self._title, self._controls, self._buttons = label(title, "title"), controls, buttons
        for widget in (self._title, *controls, *buttons):
            widget.setParent(self)
        self._size: QSize | None = None
        """Kept, since the docks ask for it hundreds of times whenever they are arranged."""

    def sizeHint(self) -> QSize:
        if self._size is None:
            self._size = QSize(0, max(box.bottom() for box in self._boxes().values()) + 2)
        return self._size

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def event(self, event: QEvent) -> bool:
        if event.type() in CHANGES:
            self._size = None
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            for widget, box in self._boxes().items():
                widget.setGeometry(box)
            if self.sizeHint().height() != self.height():
                self.updateGeometry()
        return super().event(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.double_clicked.emit()

    def _boxes(self) -> dict[QWidget, QRect]:
        room = self.width() - LEFT - RIGHT
        shown = [w for w in (*self._controls, *self._buttons) if not w.isHidden()]
        widths = {
            w: min(max(w.sizeHint().width(), w.minimumWidth()), w.maximumWidth()) for w in shown
        }
        title = self._title.sizeHint()
        if title.width() + sum(widths.values()) + GAP * len(shown) > room:
            widths = {w: min(width, WIDEST_CONTROL, room) for w, width in widths.items()}
        height = max(w.sizeHint().height() for w in (self._title, *shown))
        # The first line is filled from its right end, and the others with what is left over.
        boxes, right = {}, LEFT + room
        while shown:
            # Drop-downs go down together, or they would read in the wrong order.
            together = shown if isinstance(shown[-1], QComboBox) else shown[-1:]
            needed = sum(widths[w] + GAP for w in together) - GAP
            if shown[-1] not in self._buttons and right - needed <= LEFT + title.width():
                break
            right -= widths[widget := shown.pop()]
            boxes[widget] = QRect(right, TOP, widths[widget], height)
            right -= GAP
        boxes[self._title] = QRect(LEFT, TOP, max(right - LEFT, 0), height)
        left, top = LEFT + room, TOP
        for widget in shown:
            if left + widths[widget] > LEFT + room:
                left, top = LEFT, top + height + GAP
            boxes[widget] = QRect(left, top, widths[widget], height)
            left += widths[widget] + GAP
        return boxes
