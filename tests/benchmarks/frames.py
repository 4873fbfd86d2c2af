"""The cost of a frame of a drag, against four plain pyqtgraph scatter plots at 1,500 rows."""

import time
from contextlib import contextmanager
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

# PySide6 comes first, or pyqtgraph would choose PyQt if that is installed too.
import pyqtgraph as pg  # isort: skip

from linexplorer_app import explore
from linexplorer_app.plot.plot_view import PlotView
from linexplorer_app.state import commands
from linexplorer_app.state.worker import _Threads
from linexplorer_app.window.layouts import EVERYDAY, LAYOUTS
from tests.app.driving import handle_at
from tests.benchmarks.measuring import Result
from tests.mouse import LEFT, NONE, PLAIN, send

FRAMES, MILLION = 60, 1_000_000
clock = time.perf_counter


def start_qt():
    (QApplication.instance() or QApplication([])).setStyle("Fusion")


def timed(step):
    """Milliseconds for `step` and all that it leads to, painting included."""
    start = clock()
    step()
    for _ in range(3):  # the event, the snapshot, the paint
        QApplication.processEvents()
    return 1000 * (clock() - start)


def is_at_rest():
    """It is asked in every turn, so it must not search the widgets."""
    windows = [w for w in QApplication.topLevelWidgets() if hasattr(w, "docks")]
    views = (v for w in windows for v in w.docks.on_screen if isinstance(v, PlotView))
    is_busy = _Threads.threads or any(w.workspace.agenda.is_busy for w in windows)
    return not is_busy and all(v.canvas.is_complete for v in views)


def settle(patience=10):
    """Until every row is drawn and no job is left."""
    start = last_busy = time.perf_counter()
    while time.perf_counter() < min(last_busy + 0.2, start + patience):
        QApplication.processEvents()
        time.sleep(0.005)
        last_busy = last_busy if is_at_rest() else time.perf_counter()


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


@contextmanager
def opened(n, predictors=2, **settings):
    """A window on skewed predictors, a category that the model leaves out, and heavy tails."""
    rng = np.random.default_rng(n + predictors)
    xs = {
        f"x{j}": rng.gamma(3, 2, n) if j % 2 else rng.normal(50, 10, n) for j in range(predictors)
    }
    y = sum(x * rng.normal() for x in xs.values()) + 8 * rng.standard_t(8, n)
    data = {**xs, "g": rng.integers(0, 4, n), "y": y}
    window = explore(data, f"y ~ {' + '.join(xs)}", block=False, **settings)
    window.resize(1400, 900)
    settle()
    try:
        yield window
    finally:
        window.session.forget_work()
        window.shut_down()
        window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def drag(view, start, button=LEFT, patience=10):
    """The time from the press to the first frame, of each later frame, and of the release."""
    angles = np.linspace(0.1, 1.6 * np.pi, FRAMES)
    path = [start + QPoint(round(45 * np.sin(a)), round(-70 * np.sin(a / 2))) for a in angles]

    def press():
        send(view, QEvent.Type.MouseButtonPress, start, button)
        send(view, QEvent.Type.MouseMove, start + QPoint(6, -6), button)

    first = timed(press)
    times = [timed(partial(send, view, QEvent.Type.MouseMove, at, button)) for at in path]
    last = timed(partial(send, view, QEvent.Type.MouseButtonRelease, path[-1], button))
    settle(patience)
    return first, times, last


def zoom(view):
    def turn(step):
        at, phase = QPointF(view.rect().center()), Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(at, at, QPoint(), QPoint(0, step), NONE, PLAIN, phase, False)
        QApplication.sendEvent(view, event)

    times = [timed(partial(turn, 20 if k < FRAMES / 2 else -20)) for k in range(FRAMES)]
    settle()
    return times[1:]


def slide(track):
    track.setSliderDown(True)
    stops = (track.maximum() // 3 + k % 20 for k in range(FRAMES + 1))
    times = [timed(partial(track.setValue, stop)) for stop in stops]
    track.setSliderDown(False)
    return times[1:]


def view_with_rows(window):
    """The first on screen in which rows can be dragged, after opening one if there is none."""
    views = (view for view in window.docks.on_screen if isinstance(view, PlotView))
    movable = (
        view
        for view in views
        if any(p.has_points and p.move(np.ones(3)) for p in view.canvas.panels)
    )
    view = next(movable, None) or window.view("observed")
    settle()
    return view


def drag_row(window, row=3):
    view = view_with_rows(window)
    return drag(view, view.position_of(row))[1]


def drag_handle(window, name, handle):
    return drag(view := window.view(name), handle_at(view, handle))[1]


def use(window, layout):
    window.docks.use_layout(layout)
    settle()


def layouts(n, predictors, names=LAYOUTS):
    with opened(n, predictors) as window:
        for name in names:
            use(window, name)
            yield f"{name}: a row", drag_row(window)


def navigating(n, predictors):
    with opened(n, predictors) as window:
        view = view_with_rows(window)
        yield "orbit" if predictors > 1 else "pan", drag(view, QPoint(12, view.height() - 12))[1]
        yield "zoom", zoom(view)
        view.fit_to_data()
        x = window.table["x0"]
        window.workspace.set(selection=(tenth := np.flatnonzero(x > np.quantile(x, 0.9))))
        yield "a tenth of the rows", drag_row(window, int(tenth[0]))


def own_line(n, predictors):
    with opened(n, predictors) as window:
        commands.set_guess(window.workspace, 1.1 * window.fit.coef)
        use(window, "Guess the line")
        name, kind = ("plane", "plane") if predictors > 1 else ("scatter", "line")
        yield f"your {kind}", drag_handle(window, name, f"Your {kind}, handle 1")
        use(window, "Loss")
        yield "the point in loss", drag_handle(window, "loss", "Your line")
        window.view("loss").bowl.trigger()
        yield "the point in the bowl", drag_handle(window, "loss", "Your line")
        use(window, "Likelihood")
        yield "σ in likelihood", slide(window.view("likelihood").slider.track)


def tip_of_y(n, predictors):
    with opened(n, predictors) as window:
        use(window, "Geometry")
        yield "the tip of y", drag_handle(window, "projection", "The tip of y")


def penalised(n, predictors):
    for method in ("ridge", "lasso"):
        with opened(n, predictors, method=method, penalty=0.1) as window:
            yield f"{method}: a row", drag_row(window)
            use(window, "Shrinkage")
            path = window.view("path")
            line = path.canvas.to_widget(path, path.coefficients.handles()[0].at)
            yield f"{method}: the penalty", drag(path, line)[1]


def robust(n, predictors):
    for method in ("huber", "quantile"):
        with opened(n, predictors, method=method) as window:
            yield f"{method}: a row", drag_row(window)
    with opened(n, 1) as window:
        for key in ("huber", "median"):
            window.view("scatter").rivals.switches[key].trigger()
        yield "Huber's and the median line: a row", drag_row(window)


def presenting(n, predictors):
    with opened(n, predictors) as window:
        window.workspace.set(zoom=1.5)
        yield "magnified 1.5×: a row", drag_row(window)


def competing(n, predictors):
    with opened(n, predictors) as window:
        window.docks.use_layout("Subsets")
        settle(patience=1)
        view = window.view("observed")
        yield "during a search: a row", drag(view, view.position_of(3), patience=1)[1]


def only(*names):
    return partial(layouts, names=names)


QUICK = [(only(*EVERYDAY), MILLION, 2)]
MAGNIFIED = [(layouts, MILLION, 2), (only("Explore"), MILLION, 1), (navigating, MILLION, 2)]
CASES = [
    *((layouts, MILLION, predictors) for predictors in (1, 2)),
    *((only("Explore", "Diagnose"), n, 2) for n in (200, 10_000)),
    *((only("Subsets"), n, 15) for n in (1000, MILLION)),
    *((play, MILLION, predictors) for play in (navigating, own_line) for predictors in (1, 2)),
    (tip_of_y, 100_000, 2),
    (penalised, MILLION, 2),
    (robust, 2000, 2),
    (competing, 200, 60),
    (presenting, MILLION, 2),
]
"""What to play, on how many rows and predictors."""


def results(cases, remark=""):
    for play, n, predictors in cases:
        allowed = budget()
        for gesture, times in play(n, predictors):
            middle, worst = np.percentile(times, [50, 95])
            basis = f"95th percentile; median {middle / allowed:.2f}; budget {allowed:.1f} ms"
            yield Result(f"{gesture}, {n:,} × {predictors}{remark}", worst, allowed, basis)


def measure(is_quick):
    start_qt()
    scale = QApplication.primaryScreen().devicePixelRatio()
    cases = QUICK if is_quick else CASES if scale == 1 else MAGNIFIED
    yield from results(cases, f", at {scale:.0%}" * (scale != 1))
