"""A mouse and keys that go through the window system, with its grabs, popups and shortcuts."""

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.mouse import LEFT, PLAIN


def pause(milliseconds=0):
    QTest.qWait(milliseconds) if milliseconds else QApplication.processEvents()
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


class Mouse:
    """Keeps to the window of one widget, which may be gone before the button is released."""

    def __init__(self, widget, at=None, keys=PLAIN):
        self._top, self._keys = widget.window(), keys
        self._at = widget.mapTo(self._top, widget.rect().center() if at is None else at)
        self.move(QPoint())

    def move(self, step):
        self._at += step
        self._send(QTest.mouseMove, self._at)

    def press(self, button=LEFT):
        self._send(QTest.mousePress, button, self._keys, self._at)

    def release(self, button=LEFT):
        self._send(QTest.mouseRelease, button, self._keys, self._at)

    def click(self, button=LEFT):
        self._send(QTest.mouseClick, button, self._keys, self._at)

    def double_click(self):
        self._send(QTest.mouseDClick, LEFT, self._keys, self._at)

    def wheel(self, angle):
        self._send(QTest.wheelEvent, QPointF(self._at), QPoint(0, angle), QPoint(), self._keys)

    def _send(self, event, *about):
        if self._top in QApplication.topLevelWidgets() and self._top.isVisible():
            corner = self._top.rect().bottomRight()
            self._at.setX(min(max(self._at.x(), 1), corner.x()))
            self._at.setY(min(max(self._at.y(), 1), corner.y()))
            event(self._top.windowHandle(), *about)
        pause()


def strike(key, keys=PLAIN, how=QTest.keyClick):
    top = QApplication.activePopupWidget() or QApplication.activeWindow()
    if top and top.isVisible():
        how(top.windowHandle(), key, keys)
    pause()


def write(field, text):
    field.window().activateWindow()
    field.setFocus()
    pause()
    strike(Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    QApplication.clipboard().setText(text)  # keys cannot be simulated for every character
    strike(Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
