"""How long the user waits for each thing, background work and drawing included. None has a peer."""

import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from linexplorer.model.method import METHODS, Method
from linexplorer_app import explore
from linexplorer_app.figures.size import Size
from linexplorer_app.state import commands
from linexplorer_app.views import VIEWS
from tests.benchmarks.data import sizes
from tests.benchmarks.frames import is_at_rest
from tests.benchmarks.measuring import Result

PATIENCE = 10_000
WAITING = QEventLoop.ProcessEventsFlag.WaitForMoreEvents


def measure(is_quick):
    for size in sizes(is_quick):
        with empty_window() as window:
            for name, step in _steps(window, size):
                taken = waited_for(window, step)
                is_blank = all(view.obstacle for view in window.docks.on_screen)
                basis = "not yet done" if taken >= PATIENCE else "does not apply" * is_blank
                yield Result(f"{name}, {size}", taken, basis=basis)


@contextmanager
def empty_window():
    window = explore(block=False)
    window.resize(1400, 900)
    try:
        yield window
    finally:
        window.session.forget_work()
        window.shut_down()


def waited_for(window, step, patience=PATIENCE):
    """Milliseconds until the window is at rest again, or until patience runs out."""
    start, alarm = time.perf_counter(), QTimer(interval=20)
    alarm.start()
    step()
    quiet_turns = 0  # a result takes three to be shown: its arrival, the snapshot, the paint
    while quiet_turns <= 3 and 1000 * (time.perf_counter() - start) < patience:
        is_busy = window.workspace.agenda.is_busy or not is_at_rest()
        quiet_turns = 0 if is_busy else quiet_turns + 1
        QApplication.processEvents(WAITING if is_busy else QEventLoop.ProcessEventsFlag.AllEvents)
    return 1000 * (time.perf_counter() - start)


def _steps(window, size):
    workspace, docks = window.workspace, window.docks
    yield "open a CSV file", partial(window.open, size.csv(), formula=size.formula)
    assert window.fit.n == size.rows
    for view in VIEWS:
        alone = [view.name]
        yield f"show {view.name}", partial(docks.prepare, alone, partial(docks.side_by_side, alone))
    yield "show the Explore layout", window.menus.layouts["Explore"].trigger
    for name, term in {"an interaction": "x1:x2", "a spline": "ns(x1, 4)"}.items():
        formula = f"{size.formula} + {term}"
        yield f"add {name}", partial(commands.change_formula, workspace, lambda _, f=formula: f)
        assert term in window.fit.formula
        yield f"undo {name}", workspace.undo
    workspace.set(selection=np.arange(0, size.rows, 10))
    yield "exclude a tenth of the rows", partial(commands.toggle_exclusion, workspace)
    for kind in ("png", "svg", "pdf"):
        save = partial(window.figures.save, "Residuals", Size(), Path(f"figure.{kind}"))
        yield f"save a figure as {kind}", save
    yield "write a report", partial(window.handover.report_to, Path("report.html"))
    yield "export the table as CSV", partial(window.files.export_to, Path("exported.csv"))
    yield "save", partial(window.save, "window.linx")
    for method in map(Method, list(METHODS)[1:]):
        change = partial(commands.change_model, workspace, lambda model, to=method: model.by(to))
        yield f"change to {method.name}", change
