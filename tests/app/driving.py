"""Drives a window with the events that a user's hands would cause, and reads its pixels."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QToolButton

from linexplorer_app.state.worker import Worker
from tests.mouse import LEFT, NONE, PLAIN, send

SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


def settle():
    """Turns the event loop for an event, the snapshot and the paint; and for what is in steps."""
    for _ in range(3):
        QApplication.processEvents()
        windows = (w for w in QApplication.topLevelWidgets() if hasattr(w, "workspace"))
        for agenda in [window.workspace.agenda for window in windows]:
            while agenda.is_busy:
                QApplication.processEvents()


def finish_work(widget):
    """Waits for all that is being worked out in the background, and for what that sets off."""
    settle()
    while busy := [worker for worker in widget.findChildren(Worker) if worker.is_busy]:
        busy[0].wait()
        settle()


def press(view, at, keys=PLAIN):
    QTest.mousePress(view, LEFT, keys, at)


def move(view, at, keys=PLAIN):
    send(view, QEvent.Type.MouseMove, at, LEFT, keys)
    settle()


def hover(view, at):
    send(view, QEvent.Type.MouseMove, at, NONE)
    settle()


def release(view, at, keys=PLAIN):
    QTest.mouseRelease(view, LEFT, keys, at)
    settle()


def click(widget, at=None, keys=PLAIN):
    QTest.mouseClick(widget, LEFT, keys, widget.rect().center() if at is None else at)
    settle()


def hold(view, row, dx, dy, keys=PLAIN):
    """Presses on a row and moves the mouse. Returns where it now is."""
    start = view.position_of(row)
    press(view, start, keys)
    for share in (0.5, 1):
        move(view, end := start + QPoint(dx, dy) * share, keys)
    return end


def drag(view, row, dx, dy, keys=PLAIN):
    release(view, end := hold(view, row, dx, dy, keys), keys)
    return end


def handle_at(view, name):
    settle()
    at = next(h.at for panel in view.canvas.panels for h in panel.handles() if h.name == name)
    return view.canvas.to_widget(view, at)


def hold_handle(view, name, dx, dy, keys=PLAIN):
    press(view, start := handle_at(view, name), keys)
    for share in (0.5, 1):
        move(view, end := start + QPoint(dx, dy) * share, keys)
    return end


def drag_handle(view, name, dx, dy, keys=PLAIN):
    release(view, hold_handle(view, name, dx, dy, keys), keys)


def tap(window, action):
    """Clicks the button that stands for an action."""
    click(next(b for b in window.findChildren(QToolButton) if b.defaultAction() is action))


def button_saying(parent, text):
    """The first that is on screen, or None."""
    shown = (b for b in parent.findChildren(QAbstractButton) if b.isVisible() and b.width())
    return next((b for b in shown if b.text().replace("&", "") == text), None)


def press_button(parent, text):
    click(button_saying(parent, text))


def trace(view, path, keys=PLAIN):
    press(view, path[0], keys)
    for at in path[1:]:
        move(view, at, keys)
    release(view, path[-1], keys)


def key(widget, which, keys=PLAIN):
    QTest.keyClick(widget, which, keys)
    settle()


def type_into(field, text):
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, text)
    key(field, Qt.Key.Key_Return)


def choose(choice, text):
    choice.showPopup()
    choice.view().setCurrentIndex(choice.model().index(choice.findText(text), 0))
    assert choice.view().currentIndex().data() == text
    key(choice.view(), Qt.Key.Key_Return)


def pixels(widget):
    """height × width × RGB"""
    settle()
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    shape = image.height(), image.width(), 4
    return np.frombuffer(image.constBits(), np.uint8).reshape(shape)[..., :3].astype(int)


def has_colour(widget, at, colour, reach=3):
    patch = pixels(widget)[at.y() - reach : at.y() + reach + 1, at.x() - reach : at.x() + reach + 1]
    return bool((np.abs(patch - QColor(colour).getRgb()[:3]).max(axis=2) < 45).any())


def is_near(a, b):
    return (a - b).manhattanLength() <= 2


def numpy_fit(table, predictors, response="y"):
    x = np.column_stack([np.ones(len(table)), *(table[name] for name in predictors)])
    return np.linalg.lstsq(x, table[response])[0]


def plane_data(n=30, seed=0):
    rng = np.random.default_rng(seed)
    a, b = rng.uniform(1, 5, (2, n))
    g = np.array(["red", "green", "blue"])[np.arange(n) % 3]
    return {"a": a, "b": b, "g": g, "y": 20 + 2 * a - b + (g == "red") + rng.normal(size=n)}


def cells(table):
    return [
        [table.item(i, j).text() for j in range(table.columnCount())]
        for i in range(table.rowCount())
    ]
