"""The steps that jobs share: menus, lists, prompts and file dialogs, all through real events."""

import time
from contextlib import contextmanager

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMenuBar

from linexplorer_app.state.worker import Worker
from tests.app.driving import click, key, settle, type_into

PATIENCE = 120  # seconds; only a failing test waits that long


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        QApplication.processEvents()
        time.sleep(0.005)
    return result


def rest(window):
    """Waits, as a user would, until nothing is being worked on."""
    for _ in range(2):
        settle()
        until(lambda: not any(worker.is_busy for worker in window.findChildren(Worker)))
    settle()


def pick(*path):
    """Clicks through the menu that is open, by how its entries begin."""
    for text in path:
        menu = QApplication.activePopupWidget()
        entry = next(a for a in menu.actions() if a.text().replace("&", "").startswith(text))
        assert entry.isEnabled()
        submenu = entry.menu()
        click(menu, menu.actionGeometry(entry).center())
        if submenu:
            until(submenu.isVisible)


def command(window, title, *path):
    bar = window.findChild(QMenuBar)
    entry = next(each for each in bar.actions() if each.text().replace("&", "") == title)
    click(bar, bar.actionGeometry(entry).center())
    pick(*path)
    rest(window)


def pick_from(button, *path):
    """A button's menu blocks until it closes, so the picking is arranged beforehand."""
    QTimer.singleShot(0, lambda: pick(*path))
    click(button)


def right_click(widget, at):
    QTest.mouseClick(widget, Qt.MouseButton.RightButton, pos=at)
    if not QApplication.activePopupWidget():  # a window system would send this too
        wish = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, widget.mapToGlobal(at))
        QApplication.sendEvent(widget, wish)
    settle()


def answer(window, text):
    type_into(until(QApplication.activeModalWidget).findChild(QLineEdit), text)
    come_back(window)


def come_back(window):
    window.activateWindow()
    rest(window)


def dismiss(dialog):
    key(dialog, Qt.Key.Key_Escape)
    come_back(dialog.parent())


@contextmanager
def naming(path):
    """Types the path into the file dialog that the block opens."""

    def fill_in():
        if isinstance(dialog := QApplication.activeModalWidget(), QFileDialog):
            timer.stop()
            field = dialog.findChild(QLineEdit, "fileNameEdit")
            field.setFocus()
            field.setText(str(path))  # key by key, it would open its list of completions
            QTest.keyClick(field, Qt.Key.Key_Return)

    timer = QTimer(interval=10, timeout=fill_in)
    timer.start()
    yield
    assert not timer.isActive()
