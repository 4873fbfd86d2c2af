"""How long the user waits for each thing, background work and drawing included. None has a peer."""

import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from linexplorer.model.method import METHODS, Method
from linexplorer_app import explore
from linexplorer_app.figures.offstage import pictures_of
from linexplorer_app.state import commands
from linexplorer_app.views import VIEWS
from tests.benchmarks.data import sizes
from tests.benchmarks.frames import is_at_rest
from tests.benchmarks.measuring import Result

PATIENCE = 10_000


def measure(is_quick):
    for size in sizes(is_quick):
        with empty_window() as window:
            for name, step in _steps(window, size):
                taken = waited_for(step)
                yield Result(f"{name}, {size}", taken, basis="not yet done" * (taken >= PATIENCE))


@contextmanager
def empty_window():
    window = explore(block=False)
    window.resize(1400, 900)
    try:
        yield window
    finally:
        window.session.forget_work()
        window.shut_down()


def waited_for(step, patience=PATIENCE):
    """Milliseconds until the window is at rest again, or until patience runs out."""
    start = time.perf_counter()
    step()
    quiet_turns = 0  # a result takes three to be shown: its arrival, the snapshot, the paint
    while quiet_turns < 3 and 1000 * (time.perf_counter() - start) < patience:
        QApplication.processEvents()
        quiet_turns = quiet_turns + 1 if is_at_rest() else 0
        time.sleep(0 if quiet_turns else 0.005)
    return 1000 * (time.perf_counter() - start)


def _steps(window, size):
    workspace = window.workspace
    yield "open a CSV file", partial(window.open, size.csv(), formula=size.formula)
    assert window.fit.n == size.rows
    for view in VIEWS:
        yield f"show {view.name}", partial(window.docks.side_by_side, [view.name])
    yield "show the Explore layout", partial(window.docks.use_layout, "Explore")
    for name, term in {"an interaction": "x1:x2", "a spline": "ns(x1, 4)"}.items():
        formula = f"{size.formula} + {term}"
        yield f"add {name}", partial(commands.change_formula, workspace, lambda _, f=formula: f)
        yield f"undo {name}", workspace.undo
    workspace.set(selection=np.arange(0, size.rows, 10))
    yield "exclude a tenth of the rows", partial(commands.toggle_exclusion, workspace)
    for kind in ("png", "svg", "pdf"):
        study = workspace.snapshot.study
        yield f"draw residuals as {kind}", partial(pictures_of, study, ["residuals"], kind)
    yield "write a report", partial(window.handover.report_to, Path("report.html"))
    yield "export the table as CSV", partial(window.files.export_to, Path("exported.csv"))
    yield "save", partial(window.save, "window.linx")
    for method in map(Method, list(METHODS)[1:]):
        change = partial(commands.change_model, workspace, lambda model, to=method: model.by(to))
        yield f"change to {method.name}", change
