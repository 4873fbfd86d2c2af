"""The cost of a frame, as a ratio to four plain pyqtgraph scatter plots at 1,500 rows.

python -m tests.benchmarks.frames [--rows N ...] [--views NAME,NAME ...]
"""

import argparse
import os
import resource
import tempfile
import time

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from linexplorer_app import explore
from linexplorer_app.plot.qt_arrays import pg
from tests.mouse import send

FRAMES = 60
VIEW_SETS = [
    "scatter,plane,projection,residuals",
    "observed,qq,spread,influence",
    "predictors,added,profiler,summary",
]


def timed(step):
    """Milliseconds for `step` and all that it leads to, painting included."""
    start = time.perf_counter()
    step()
    for _ in range(3):  # the event, the snapshot, the paint
        QApplication.processEvents()
    return 1000 * (time.perf_counter() - start)


def settle():
    deadline = time.perf_counter() + 0.7
    while time.perf_counter() < deadline:
        QApplication.processEvents()
        time.sleep(0.005)


def budget():
    rng = np.random.default_rng(0)
    x, y = rng.uniform(size=1500), rng.normal(size=1500)
    widget = pg.GraphicsLayoutWidget(size=(1400, 900), show=True)
    items = []
    for k in range(4):
        plot = widget.addPlot(k // 2, k % 2)
        plot.addItem(points := pg.ScatterPlotItem(x, y))
        items.append((points, plot.plot()))
        plot.autoRange()

    def frame():
        y[0] += 0.01
        slope, intercept = np.polyfit(x, y, 1)
        for points, line in items:
            points.setData(x, y)
            line.setData([0, 1], [intercept, intercept + slope])

    settle()
    times = [timed(frame) for _ in range(FRAMES)]
    widget.close()
    return float(np.median(times))


def drag(view, start, button=Qt.MouseButton.LeftButton):
    """The time from the press to the first frame, of each later frame, and of the release."""
    angles = np.linspace(0.1, 1.6 * np.pi, FRAMES)
    path = [start + QPoint(round(45 * np.sin(a)), round(-70 * np.sin(a / 2))) for a in angles]

    def press():
        send(view, QEvent.Type.MouseButtonPress, start, button)
        send(view, QEvent.Type.MouseMove, start + QPoint(6, -6), button)

    first = timed(press)
    times = [timed(lambda at=at: send(view, QEvent.Type.MouseMove, at, button)) for at in path]
    last = timed(lambda: send(view, QEvent.Type.MouseButtonRelease, path[-1], button))
    settle()
    return first, times, last


def zoom(view):
    def turn(step):
        at = QPointF(view.rect().center())
        keys, buttons = Qt.KeyboardModifier.NoModifier, Qt.MouseButton.NoButton
        event = QWheelEvent(
            at, at, QPoint(), QPoint(0, step), buttons, keys, Qt.ScrollPhase.NoScrollPhase, False
        )
        QApplication.sendEvent(view, event)

    times = [timed(lambda k=k: turn(20 if k < FRAMES / 2 else -20)) for k in range(FRAMES)]
    settle()
    return times[0], times[1:], 0.0


def gestures(window, names):
    first = window.view(names[0])
    yield f"drag in {names[0]}", drag(first, first.position_of(3))
    if "plane" in names:
        plane = window.view("plane")
        yield "drag in plane", drag(plane, plane.position_of(5))
        yield "orbit", drag(plane, QPoint(12, plane.height() - 12))
    yield "pan", drag(first, first.rect().center(), Qt.MouseButton.MiddleButton)
    yield "zoom", zoom(first)
    window.workspace.set(
        selection=np.flatnonzero(window.table["a"] > np.quantile(window.table["a"], 0.9))
    )
    settle()
    yield (
        "drag a tenth of the rows",
        drag(first, first.position_of(int(window.workspace.snapshot.selection[0]))),
    )


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--rows", type=int, nargs="+", default=[200, 10_000, 100_000, 1_000_000])
    parser.add_argument("--views", nargs="+", default=VIEW_SETS)
    parser.add_argument("--formula", default="y ~ a + b")
    given = parser.parse_args()
    application = QApplication([])
    application.setStyle("Fusion")
    allowed = budget()
    print(f"budget: {allowed:.1f} ms")
    for names in (views.split(",") for views in given.views):
        print(
            f"\n{', '.join(names)}\n{'rows':>9}  {'gesture':<26}median    95th  first ms   last ms"
        )
        for n in given.rows:
            rng = np.random.default_rng(n)
            a, b, g = rng.normal(50, 10, n), rng.gamma(3, 2, n), rng.integers(0, 4, n)
            data = {"a": a, "b": b, "g": g, "y": 3 + 0.4 * a - b + g + 3 * rng.standard_t(8, n)}
            window = explore(data, given.formula, names, block=False)
            window.resize(1400, 900)
            settle()
            for gesture, (first, times, last) in gestures(window, names):
                middle, worst = np.percentile(times, [50, 95]) / allowed
                print(
                    f"{n:>9,}  {gesture:<26}{middle:>6.2f}{worst:>8.2f}  {first:>8.0f}{last:>10.0f}"
                )
            window.shut_down()
            window.deleteLater()
            settle()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["LINEXPLORER_HOME"] = home  # so that its drags are not offered for recovery
        main()
