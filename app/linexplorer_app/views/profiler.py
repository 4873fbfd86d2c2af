"""Predictions by hand: a slider for each predictor moves the prediction and both intervals."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from linexplorer.analysis.prediction import Hull, bands, intervals_of
from linexplorer.analysis.slices import Scale, Slice
from linexplorer.arrays import Matrix
from linexplorer.model.observations import Batch, Observations
from linexplorer.regression import Regression
from linexplorer.wording import number
from linexplorer_app.controls.basic import configured
from linexplorer_app.controls.slider import Slider
from linexplorer_app.plot.chart import ChartPanel
from linexplorer_app.plot.drawing.markers import Marker
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.fits.curves import Curve
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.plot_view import Caption, Pages, PlotView
from linexplorer_app.plot.space.ticks import Ruler
from linexplorer_app.state.lagging import Lagging
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.view import Obstacle

MOST_SLIDERS, AT_ONCE = 100, 4  # more than that would hold the window while they are made


class Profiler(PlotView):
    name, title = "profiler", "Profiler"
    caption_lines = 3

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.sliders: dict[str, Slider] = {}
        self.prediction = np.full(5, np.nan)
        """ŷ, the interval for the mean, and that for a new observation."""
        self._chosen: dict[str, float] = {}
        self._built_for: Observations | None = None
        self._kinds: object = None
        self._pages = Pages(self, _Panel)
        self._hull = Lagging(self, Hull, self.redraw)
        self._side = configured(QScrollArea(widgetResizable=True), objectName="beside")
        self._side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._side.setMinimumWidth(110)
        self._side.setMaximumWidth(204)
        self.beside.insertWidget(0, self._side, 1)
        self.beside.setStretch(1, 2)

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"values": self._chosen}

    def restore(self, settings: Mapping[str, Any]) -> None:
        super().restore(settings)
        values = {str(name): float(value) for name, value in settings.get("values", {}).items()}
        self._chosen, self._built_for = {k: v for k, v in values.items() if np.isfinite(v)}, None

    def find_obstacle(self, snapshot: Snapshot) -> Obstacle | None:
        if snapshot.fit and not snapshot.fit.model.predictors:
            return self.lack_of_predictors("Add a predictor to predict from.")
        return super().find_obstacle(snapshot)

    def panels(self, snapshot: Snapshot) -> Sequence[Panel]:
        fit, inference = snapshot.study.fit, snapshot.inference
        assert fit
        assert inference
        built = self._built_for
        if (
            (fit.observations is not built and not snapshot.is_moving)
            or built is None
            or fit.design.model != built.design.model
        ):
            self._build_sliders(fit)
        values = {**fit.observations.typical, **self._chosen}
        for name, slider in self.sliders.items():
            slider.show_value(values[name])
        here = Batch.at(fit.design, values)
        self.prediction = bands(inference, here)[:, 0]
        self._before = bands(fit.inference, here)[0, 0]
        hull = self._hull.get(replace(snapshot, drag=None))
        self._is_extrapolated = bool(hull and hull.excludes(here)[0])
        panels = self._pages.panels(len(fit.model.predictors))
        for place, panel in panels.items():
            scale = Scale.of(fit.design, fit.model.predictors[place])
            panel.cut = Slice(fit.observations, (scale,), setting=values)
            panel.prediction = self.prediction
        return list(panels.values())

    def caption(self) -> Caption:
        theme, model = self.snapshot.theme, self.snapshot.study.document.model
        centre, *ends = (number(value, 4, self._before) for value in self.prediction)
        warning = Words("   Extrapolation" * self._is_extrapolated, theme.problem, bold=True)
        level, centre_name = model.level_label, "fit" if model.method.is_robust else "mean"
        lines = [
            [Words(f"{model.response.label} = {centre}", theme.fit, 15, True), warning],
            [
                Words(f"{ends[0]} to {ends[1]}", theme.ink),
                Words(f"   {level} interval for the {centre_name}", theme.muted),
            ],
            [
                Words(f"{ends[2]} to {ends[3]}", theme.ink),
                Words(f"   {level} for a new observation", theme.muted),
            ],
        ]
        if model.method.is_penalised:
            return [lines[0], [Words(intervals_of(model), theme.muted)]]
        return lines[:2] if model.method.is_robust else lines

    def _build_sliders(self, fit: Regression) -> None:
        before, self._built_for = self._built_for, fit.observations
        observations, model = fit.observations, fit.model
        names = [
            name
            for name in model.inputs
            if name not in model.response.inputs or name in model.predictors
        ]
        is_same_data = not before or before.table.columns == observations.table.columns
        self._chosen = {k: v for k, v in self._chosen.items() if is_same_data and k in names}
        scales = {name: Scale.of(fit.design, name) for name in names[:MOST_SLIDERS]}
        for name, scale in scales.items():
            if scale.levels and name in self._chosen and self._chosen[name] not in scale.codes:
                del self._chosen[name]
        document = self.snapshot.study.document
        levels = [(s.levels.labels, s.codes.tolist()) for s in scales.values() if s.levels]
        kinds = document.source, document.sheet, names, levels
        if kinds == self._kinds and len(self.sliders) == len(scales):  # only rows were edited
            for name, slider in self.sliders.items():
                slider.set_stops(_stops(observations, scales[name]))
            return
        self._kinds = kinds
        layout = QVBoxLayout(holder := configured(QWidget(), objectName="view"))
        layout.addStretch()
        sliders: dict[str, Slider] = {}
        self.sliders = sliders
        self._side.setWidget(holder)

        def add() -> None:
            for name, scale in islice(scales.items(), len(sliders), len(sliders) + AT_ONCE):
                sliders[name] = self._slider(observations, scale)
                layout.insertWidget(layout.count() - 1, sliders[name])
            if len(sliders) < len(scales):
                later.start()

        # It ends with the holder. A static `singleShot` that never fires would keep the view.
        later = QTimer(holder, singleShot=True, interval=0)
        later.timeout.connect(add)
        add()

    def _slider(self, observations: Observations, scale: Scale) -> Slider:
        name, column = scale.name, observations.table.column(scale.name)
        stops = _stops(observations, scale)
        is_number = not (scale.levels or column.kind == "date")
        write = partial(_write, like=stops[-1] - stops[0]) if is_number else column.spell
        choose = partial(self._choose, name, scale)
        slider = Slider(name, stops, choose, None, write, column.code, is_stacked=True)
        slider.show_value(self._chosen.get(name, observations.typical[name]))
        return slider

    def _choose(self, name: str, scale: Scale, value: float) -> None:
        if scale.levels is None or value in scale.codes:
            self._chosen[name] = value
        self.redraw()


def _stops(observations: Observations, scale: Scale) -> list[float]:
    stops = scale.codes if scale.levels else np.linspace(*observations.ranges[scale.name], 201)
    return list(map(float, stops))


def _write(value: float, like: float) -> str:
    return number(value, 4, like).replace(",", "")


class _Panel(ChartPanel):
    is_opaque = True
    cut: Slice
    prediction: Matrix

    def rulers(self) -> Sequence[Ruler]:
        (scale,), observations = self.cut.scales, self.cut.observations
        response = observations.design.model.response
        return Ruler.along(scale, observations.table), Ruler(response.label)

    def paint_chart(self, sketch: Sketch) -> None:
        theme, inference = sketch.theme, self.snapshot.inference
        assert inference
        curve = Curve(self.cut, self.frame)
        curve.paint_bands(sketch, inference, theme.fit, mean=True, new=True)
        curve.paint(sketch, inference.fit.fitted_in, Stroke(theme.fit, 2.4))
        x, y = self.frame.pixel(self._position(), self.prediction[0])
        self.frame.paint_crosshair(sketch, x, y)
        sketch.dots((x, y), Marker(5, theme.paper, theme.ink, 1.8))

    def _position(self) -> float:
        (scale,), setting = self.cut.scales, self.cut.setting or {}
        value = setting[scale.name]
        return float(np.searchsorted(scale.codes, value)) if scale.levels else value

    def bounds(self) -> Matrix:
        (scale,), observations = self.cut.scales, self.cut.observations
        x, y = (
            [*observations.ranges[scale.name], self._position()],
            [*observations.response_range, *self.prediction],
        )
        return scale.widened(np.array([[min(x), max(x)], [np.nanmin(y), np.nanmax(y)]]))
