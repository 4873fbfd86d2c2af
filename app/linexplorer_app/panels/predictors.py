"""The list of predictors to tick, and the shape in which the chosen one enters the model."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from linexplorer.document.study import Study
from linexplorer.model import building
from linexplorer.model.building import CURVES, SHAPES, Shape
from linexplorer.model.formula import Model
from linexplorer_app.controls.basic import Choice, Form, configured, label, tooltip
from linexplorer_app.controls.slider import Slider
from linexplorer_app.state import commands
from linexplorer_app.state.workspace import Workspace

MOST_ROWS = 8
TYPED = "typed"
SIZE_NAMES = dict(zip(CURVES, ("Degree", "Degree", "Freedom", "Harmonics"), strict=True))
TICKED, UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class _TickList(QListWidget):
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """A click anywhere on an unticked name ticks it; on a ticked one it only chooses it."""
        item = self.itemAt(event.position().toPoint())
        was_unticked = item is not None and item.checkState() == UNTICKED
        super().mouseReleaseEvent(event)
        if (
            was_unticked
            and item is self.currentItem()
            and event.button() == Qt.MouseButton.LeftButton
        ):
            item.setCheckState(TICKED)


class PredictorList(QWidget):
    def __init__(
        self, workspace: Workspace, write: Callable[[Callable[[Model], str]], None]
    ) -> None:
        super().__init__()
        self._workspace, self._write = workspace, write
        self._names: list[str] = []
        self._shape = Shape()
        self.list = configured(_TickList(), accessibleName="Predictors", uniformItemSizes=True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemChanged.connect(self._ticked)
        self.list.currentRowChanged.connect(self._show_shape)
        self.kind = Choice("How the chosen predictor enters the model", self._choose_kind)
        self.size_slider = Slider(
            "Degree", range(1, 16), lambda size: self._reshape(size=round(size)), workspace
        )
        self.period = Slider(
            "Period", [1.0], lambda period: self._reshape(period=period), workspace
        )
        self.reference = Choice(
            "The level that the others are compared with", self._choose_reference
        )
        self._form = Form(self)
        self._form.addRow(label("Predictors"))
        self._form.addRow(self.list)
        self._subject = self._form.add("", self.kind)
        self._form.addRow(self.size_slider)
        self._form.addRow(self.period)
        self._form.add("Reference", self.reference)

    def present(self, study: Study) -> None:
        model = study.document.model
        names = [
            n
            for n in study.table.columns
            if n not in model.response.inputs or n in model.predictors
        ]
        self.list.blockSignals(True)
        if names != self._names:
            self._names = names
            self.list.clear()
            for name in names:
                QListWidgetItem(name, self.list).setToolTip(tooltip(name))
            self.fit_height()
        for place, name in enumerate(names):
            self.list.item(place).setCheckState(TICKED if name in model.predictors else UNTICKED)
        if self._current not in model.predictors:
            self.list.setCurrentRow(names.index(model.predictors[0]) if model.predictors else -1)
        self.list.blockSignals(False)
        self._show_shape()

    def fit_height(self) -> None:
        line = max(self.list.font().pixelSize(), 12) + 10
        self.list.setFixedHeight(line * min(max(len(self._names), 1), MOST_ROWS) + 4)

    @property
    def _current(self) -> str:
        return self._names[self.list.currentRow()] if self.list.currentRow() >= 0 else ""

    def _show_shape(self) -> None:
        study, name = self._workspace.snapshot.study, self._current
        model, form = study.document.model, self._form
        is_used = name in model.predictors
        shape = building.shape_of(model.variables, name) if is_used else None
        self._shape = shape or Shape()
        self._subject.setText(
            self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, self._subject.width())
        )
        form.setRowVisible(self.kind, is_used and study.table.column(name).is_numeric)
        self.kind.offer(SHAPES, shape.kind if shape else TYPED)
        form.setRowVisible(self.size_slider, self._shape.kind in CURVES)
        self.size_slider.name.setText(SIZE_NAMES.get(self._shape.kind, ""))
        self.size_slider.show_value(self._shape.size)
        form.setRowVisible(self.period, is_wave := self._shape.kind == "sines and cosines")
        if is_wave and not self.period.track.isSliderDown():
            self.period.set_stops(
                [float(f"{p:.3g}") for p in self._extent() * np.geomspace(0.02, 2, 200)]
            )
            self.period.show_value(self._shape.period)
        levels = study.observations.design.categories.get(name) if study.observations else None
        form.setRowVisible(self.reference, bool(levels and levels.labels))
        if levels and levels.labels:
            self.reference.offer(
                [levels.labels[k] for k in np.argsort(levels.codes)], levels.labels[0]
            )

    def _extent(self) -> float:
        x = self._workspace.snapshot.study.table.column(self._current).values
        x = x[np.isfinite(x)]
        return (float(np.ptp(x)) if len(x) else 0.0) or 1.0

    def _ticked(self, item: QListWidgetItem) -> None:
        name = item.text()
        if item.checkState() == TICKED:
            self.list.setCurrentItem(item)
            self._write(lambda model: building.with_shape(model, name, Shape()))
        else:
            self._write(lambda model: building.without_predictor(model, name))

    def _choose_kind(self, kind: str) -> None:
        if self._current and kind not in (TYPED, self._shape.kind):
            size = {"natural spline": 4, "sines and cosines": 1}.get(kind, 2)
            self._reshape(kind=kind, size=size, period=float(f"{self._extent():.3g}"))

    def _reshape(self, **changes: Any) -> None:
        name, shape = self._current, replace(self._shape, **changes)
        if name and 1 <= shape.size <= 200:
            self._write(lambda model: building.with_shape(model, name, shape))

    def _choose_reference(self, level: str) -> None:
        name = self._current
        commands.change_model(
            self._workspace, lambda m: replace(m, references={**m.references, name: level})
        )
