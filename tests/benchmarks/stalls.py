"""The longest time for which each common action keeps the event loop from turning."""

import gc
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QPoint, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog

from linexplorer.document.examples import first_screen
from linexplorer.model.method import Method
from linexplorer_app.figures.catalogue import VIEW_TYPES
from linexplorer_app.figures.size import Size
from linexplorer_app.state import commands
from linexplorer_app.state.snapshot import Tool
from linexplorer_app.window.layouts import LAYOUTS
from tests.benchmarks import frames
from tests.benchmarks.measuring import Result
from tests.mouse import NONE, send

ALLOWED = 100
DIALOGS = (
    "Figure",
    "Script in",
    "Find a command",
    "Mouse and",
    "Edit the l",
    "Predict o",
    "Read off",
)


def longest_stall(window, step, patience=20):
    """Milliseconds, over the step and all that follows from it."""
    loop, beats = QEventLoop(), [frames.clock()]
    start = last_busy = time.perf_counter()

    def beat():
        nonlocal last_busy
        beats.append(frames.clock())
        now = time.perf_counter()
        if window.workspace.agenda.is_busy or not frames.is_at_rest():
            last_busy = now
        if now > min(last_busy + 0.2, start + patience):
            loop.quit()

    heart = QTimer(interval=2, timeout=beat)
    heart.start()
    QTimer.singleShot(0, step)
    loop.exec()
    heart.stop()
    return 1000 * np.diff(beats).max()


def dragging(window, name, start):
    """The steps of the press, and those of the release."""
    view, end = window.view(name), start + QPoint(60, -70)

    def mouse(kind, at):
        return partial(send, view, kind, at)

    moves = [mouse(QEvent.Type.MouseMove, at) for at in ((start + end) / 2, end)]
    press = mouse(QEvent.Type.MouseButtonPress, start)
    return [press, *moves], [mouse(QEvent.Type.MouseButtonRelease, end)]


def editing(window):
    workspace = window.workspace
    for layout in ("Explore", "Diagnose", "Predict", "Data"):
        frames.use(window, layout)
        view = frames.view_with_rows(window)
        at = view.position_of(3)
        yield f"{layout}: point at a row", partial(send, view, QEvent.Type.MouseMove, at, NONE)
        press, release = dragging(window, view.name, at)
        yield f"{layout}: begin a drag", *press
        yield f"{layout}: release", *release
        yield f"{layout}: undo", workspace.undo
        press, release = dragging(window, view.name, at)
        workspace.set(tool=Tool.SELECT, selection=np.arange(0))
        yield f"{layout}: select a box", *press, *release
        workspace.set(tool=Tool.MOVE)
        yield f"{layout}: exclude it", partial(commands.toggle_exclusion, workspace)
        yield f"{layout}: undo that", workspace.undo
        yield f"{layout}: select all", partial(commands.select_all, workspace)
        workspace.set(selection=np.arange(0))
    yield "sort the sheet", partial(window.view("data").grid.sheet.sort_by, ("x1", False))


def formula(window, text):
    return partial(commands.change_formula, window.workspace, lambda _: text)


def categorising(window):
    yield "add a category", formula(window, f"{window.fit.formula} + factor(g)")
    assert window.fit.design.categories


def modelling(window):
    def method(name):
        return partial(commands.change_model, window.workspace, partial(replace, method=name))

    frames.use(window, "Explore")
    for text in ("y ~ x0", "y ~ x0 * factor(g) + log(x1)", "y ~ x0 + x1"):
        yield f"change the model to {text}", formula(window, text)
        assert len(window.fit.model.variables) == text.count("x") + text.count("factor")
    for name in ("ridge", "lasso", "huber", "quantile", "ols"):
        yield f"change the method to {name}", method(Method(name))


def switching(window):
    for layout in LAYOUTS:
        yield f"switch to {layout}", window.menus.layouts[layout].trigger


def arranging(window):
    for name in VIEW_TYPES:
        window.docks.clear()
        frames.settle()
        yield f"open {name}", window.menus.views[name].trigger
    frames.use(window, "Explore")
    for name in ("Dark", "Light"):
        yield f"{name} theme", window.menus.themes[name].trigger
    yield "present", window.presenting.present.trigger
    yield "stop presenting", window.presenting.present.trigger
    yield "resize", partial(window.resize, 1300, 860)


def sharing(window):
    frames.use(window, "Explore")
    for kind in ("png", "svg", "pdf"):
        path = Path(f"figure.{kind}")
        yield f"save a figure as {kind}", partial(window.figures.save, "Plane", Size(), path)
    for kind in ("html", "pdf"):
        yield f"save the report as {kind}", partial(window.handover.report_to, Path(f"r.{kind}"))


def asking(window):
    frames.use(window, "Explore")
    for each in window.findChildren(QAction):
        if (name := each.iconText().strip("…")).startswith(DIALOGS):
            yield f"open the dialog {name}", each.trigger
            for dialog in window.findChildren(QDialog):
                dialog.close()


def opening(window):
    frames.use(window, "Diagnose")
    window.save(path := Path("saved.linx"))
    yield "save", window.session.save
    window.docks.clear()
    frames.use(window, "Explore")
    yield "open a document", partial(window.open, path)
    frames.use(window, "Explore")
    for example in (*window.files.samples, *window.files.presets):
        yield f"open {example.iconText()}", example.trigger


def teaching(window):
    """In a window with nothing to lose, or each lesson would open another."""
    lessons = window.teaching
    window.session.forget_work()
    window.session.begin(lambda _: (first_screen(), None), is_slow=False)
    for number, lesson in enumerate(lessons.bundled, 1):
        yield f"open lesson {number}", lesson.trigger
        yield f"step through lesson {number}", *[lessons.next.trigger] * (lessons.course.count - 1)


PLAYS = [switching, arranging, editing, modelling, sharing, asking]


def results(n, predictors, plays):
    frames.start_qt()
    with frames.opened(n, predictors) as window:
        gc.freeze()  # as the command does
        for play in plays:
            for action, *steps in play(window):
                stall = max(longest_stall(window, step) for step in steps)
                yield Result(f"{action}, {n:,} × {predictors}", stall, ALLOWED, "the longest stall")


def measure(is_quick):
    if not is_quick:
        yield from results(200, 2, [*PLAYS, opening, teaching])
        yield from results(10_000, 30, [categorising, switching, editing])
    yield from results(frames.MILLION, 2, [editing] if is_quick else PLAYS)
