"""What the solutions of the bundled lessons share. Each `solving_*.py` beside this holds some."""

from importlib import import_module
from pathlib import Path

from PySide6.QtCore import Qt

from tests.app.driving import button_saying, click, finish_work, handle_at, key, settle, trace

SOLUTIONS = {}
"""By the lesson's number and the scene's title: a function that does its task in a window."""
OBSTACLES = set()
"""The lesson's number, the scene's title and the view, where a scene begins with one on purpose."""


def solves(lesson, title):
    return lambda solution: SOLUTIONS.setdefault((lesson, title), solution)


def collect():
    for path in Path(__file__).parent.glob("solving_*.py"):
        import_module(f"tests.app.lessons.{path.stem}")


def finish(window):
    """Waits for all work in the background, and for the band to say what came of it."""
    finish_work(window)
    window.workspace.flush()
    while not window.teaching.band.refresh():
        settle()
    settle()


def pick(window, menu, text):
    """Clicks an item in the menu of the button that says `menu`."""
    button = button_saying(window, menu)
    (items := button.menu()).popup(button.mapToGlobal(button.rect().bottomLeft()))
    item = next(each for each in items.actions() if each.text() == text)
    click(items, items.actionGeometry(item).center())
    window.activateWindow()  # a real window manager would
    settle()


def pixel_of(view, *point, panel=0):
    """Where a point, in the units of the panel's axes, is drawn."""
    frame = view.canvas.panels[panel].frame
    return view.canvas.to_widget(view, frame.pixel(*point))


def carry(view, what, to):
    """Drags a row, or the handle of that name, to a pixel."""
    start = handle_at(view, what) if isinstance(what, str) else view.position_of(int(what))
    trace(view, [start, (start + to) / 2, to])


def next_scene(window):
    key(window.focusWidget() or window, Qt.Key.Key_PageDown)
    finish(window)
