"""Fits by other methods, drawn beside the current one."""

from collections.abc import Iterator, Sequence
from functools import partial

from linexplorer.arrays import Vector
from linexplorer.fitting.fit import Fit, refit
from linexplorer.fitting.methods import is_live
from linexplorer.model.method import Method
from linexplorer.model.observations import Batch
from linexplorer.progress import Progress
from linexplorer_app.plot.drawing.labels import Labels
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.fits.curves import Curve
from linexplorer_app.plot.plot_view import PlotView
from linexplorer_app.state.running import Running
from linexplorer_app.state.snapshot import Snapshot

OFFERED = {
    "least_squares": ("Least-squares line", [Method()]),
    "huber": ("Huber's line", [Method("huber")]),
    "median": ("Median line", [Method("quantile")]),
    "deciles": ("Quantiles 0.1 and 0.9", [Method("quantile", quantile=q) for q in (0.1, 0.9)]),
}
DASHES = {"ols": (), "huber": (5, 2), "quantile": (1.5, 1.5)}


class Rivals:
    def __init__(self, view: PlotView) -> None:
        self.switches = {key: view.switch(text) for key, (text, _) in OFFERED.items()}
        view.remembered |= self.switches
        self.running: Running[dict[Method, Fit]] = Running(view, view.redraw)
        self.fits: dict[Method, Fit] = {}
        self.are_updating = False

    def follow(self, snapshot: Snapshot) -> None:
        fit, running = snapshot.fit, self.running
        chosen = (m for key, on in self.switches.items() if on.isChecked() for m in OFFERED[key][1])
        methods = [method for method in chosen if fit and method != fit.model.method]
        if not (fit and methods):
            self.rest()
            return
        is_quick = all(is_live(fit, method) for method in methods)
        # In a drag, a slow job may finish before the next starts, or none ever would.
        if is_quick or not (snapshot.is_moving and running.worker.is_busy):
            earlier = self.fits if snapshot.drag else {}
            running.ask((fit, methods), partial(_refits, fit, methods, earlier), is_quick)
        latest = (running.latest or {}).items()
        self.fits = {
            m: f for m, f in latest if m in methods and f.ordinary.model == fit.ordinary.model
        }
        self.are_updating = running.worker.is_busy

    def rest(self) -> None:
        self.running.forget()
        self.fits, self.are_updating = {}, False

    def paint(self, sketch: Sketch, curves: Sequence[Curve], labels: Labels) -> None:
        theme = sketch.theme
        colours = {"ols": theme.muted, "huber": theme.groups[2], "quantile": theme.ink}
        for method, fit in self.fits.items():
            colour, mean = colours[method.name], partial(_fitted, fit)
            for curve in curves:
                curve.paint(sketch, mean, Stroke(colour, 2, 1, DASHES[method.name]))
            curves[0].label(labels, mean, Words(method.label, colour, 11, True))


def _fitted(fit: Fit, batch: Batch) -> Vector:
    """A fit that is being brought up to date has the columns and centres of the earlier rows."""
    is_current = batch.design.families is fit.design.families
    return fit.fitted_in(batch if is_current else Batch(fit.design, batch.values, batch.rows))


def _refits(
    fit: Fit, methods: list[Method], earlier: dict[Method, Fit], progress: Progress
) -> Iterator[dict[Method, Fit]]:
    yield {method: refit(fit, method, earlier.get(method), progress) for method in methods}
