"""Whole processes, each of which ends as soon as it has painted."""

import sys

from tests.benchmarks.data import NARROW, Size
from tests.benchmarks.measuring import Result, process_costs

ALLOWED = 1.5
ENDS_ONCE_PAINTED = """
import os, sys

def end_once_painted(kind):
    paint = kind.paintEvent

    def last(self, event):
        from PySide6.QtCore import QTimer
        paint(self, event)
        QTimer.singleShot(0, lambda: os._exit(0))  # by then the whole window is on screen

    kind.paintEvent = last
"""
BARE = """
import PySide6.QtWidgets, pyqtgraph as pg
end_once_painted(pg.PlotWidget)
window = pg.plot([1, 3, 2], symbol="o")
window.resize(1400, 900)
pg.exec()
"""
OURS = """
from linexplorer_app import cli, launch

def start_qt(start=launch._start_qt):
    start()
    from linexplorer_app.plot.canvas import Canvas
    end_once_painted(Canvas)

launch._start_qt = start_qt
cli.main()
"""


def measure(is_quick):
    size = Size(200, NARROW)
    cases = {"": [], " FILE": [size.csv()], " FILE FORMULA": [size.csv(), size.formula]}
    bare, *costs = process_costs(
        [sys.executable, "-c", ENDS_ONCE_PAINTED + BARE],
        *([sys.executable, "-c", ENDS_ONCE_PAINTED + OURS, *given] for given in cases.values()),
        repeats=3 if is_quick else 6,
    )
    for name, (own, _) in zip(cases, costs, strict=True):
        basis = f"{own / bare.milliseconds:.2f}× as long as a bare pyqtgraph window; at most 1.5×"
        yield Result(f"linexplorer{name}", own, ALLOWED * bare.milliseconds, basis)
