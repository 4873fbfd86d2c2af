"""Mouse events, delivered as the window system would deliver them."""

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

LEFT, NONE, PLAIN = (
    Qt.MouseButton.LeftButton,
    Qt.MouseButton.NoButton,
    Qt.KeyboardModifier.NoModifier,
)


def send(widget, kind, at, button=LEFT, keys=PLAIN):
    changed = NONE if kind == QEvent.Type.MouseMove else button
    held = NONE if kind == QEvent.Type.MouseButtonRelease else button
    event = QMouseEvent(kind, QPointF(at), QPointF(widget.mapToGlobal(at)), changed, held, keys)
    QApplication.sendEvent(widget, event)
