"""Inverse prediction: reads unknowns off a calibration line or curve."""

import math
import re

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QDialog,
    QFormLayout,
    QPlainTextEdit,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from linexplorer.errors import InputError
from linexplorer.export.tables import TextTable
from linexplorer.regression import Regression
from linexplorer.wording import number
from linexplorer_app.controls.basic import Choice, configured, label
from linexplorer_app.controls.table import TableView
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace

MOST_UNKNOWNS = 200


class CalibrationDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self.setWindowTitle("Inverse prediction")
        self.setObjectName("view")
        self.resize(620, 500)
        self._workspace = workspace
        self._fit: Regression | None = None
        self.given: dict[str, Choice] = {}
        self.unknown = Choice("The predictor to find", lambda _: self._ask())
        self.prompt, self.notes, self.table = (
            label(wrap=True),
            label(role="notes", wrap=True),
            TableView(),
        )
        self.readings = configured(
            QPlainTextEdit(tabChangesFocus=True), accessibleName="Readings", maximumHeight=120
        )
        self.readings.textChanged.connect(self._answer)
        self._form = QFormLayout()
        self._form.addRow(label("Find"), self.unknown)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setWidget(self.table)
        layout = QVBoxLayout(self)
        layout.addLayout(self._form)
        for widget in (self.prompt, self.readings, scroller, self.notes):
            layout.addWidget(widget)
        self.readings.setFocus()
        workspace.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow(self._workspace.snapshot)

    def _follow(self, snapshot: Snapshot) -> None:
        if self.isVisible() and snapshot.study.fit is not self._fit and not snapshot.is_sliding:
            self._fit = snapshot.study.fit
            self._ask()

    def _ask(self) -> None:
        """Lays out a field for every other input of the model."""
        typed = {name: field.currentText() for name, field in self.given.items()}
        while self._form.rowCount() > 1:
            self._form.removeRow(1)
        self.given = {}
        if (fit := self._fit) and (numeric := fit.design.numeric_predictors):
            unknown = (
                self.unknown.currentText() if self.unknown.currentText() in numeric else numeric[0]
            )
            self.unknown.offer(numeric, unknown)
            response = fit.model.response.inputs[0]
            for name in [n for n in fit.model.inputs if n not in (unknown, response)][:20]:
                column, levels = (
                    fit.observations.table.column(name),
                    fit.design.categories.get(name),
                )
                field = Choice(name, lambda _: self._answer())
                usual = column.spell(float(f"{fit.observations.typical[name]:.10g}"))
                if levels is None:
                    field.allow_typing()
                    field.editTextChanged.connect(self._answer)
                field.offer(levels.labels if levels else [], typed.get(name, usual))
                self.given[name] = field
                self._form.addRow(label(f"at {name}"), field)
            self.prompt.setText(
                f"Readings of {response}: a line for each unknown, spaces between replicates."
            )
        self._answer()

    def _answer(self) -> None:
        fit, rows, notes = self._fit, [], []
        if not (fit and fit.design.numeric_predictors):
            self.table.present(TextTable([], []))
            self.notes.setText("Inverse prediction needs a fit with a numeric predictor.")
            return
        given = {name: field.currentText() for name, field in self.given.items()}
        lines = [line.strip() for line in self.readings.toPlainText().splitlines() if line.strip()]
        for line in lines[:MOST_UNKNOWNS]:
            try:
                found = fit.calibrate(_readings(line), given)
            except InputError as error:
                rows.append([line, *[number(math.nan)] * 3])
                notes.append(f"{line}: {error}")
            else:
                rows.append(
                    [line, *(number(x, 5) for x in (found.estimate, found.low, found.high))]
                )
                notes += [f"{line}: {note}" for note in found.notes]
        if len(lines) > MOST_UNKNOWNS:
            notes.insert(0, f"Only the first {MOST_UNKNOWNS} lines are worked out.")
        level = fit.model.level_label
        self.table.present(
            TextTable(
                ["Readings", self.unknown.currentText(), f"{level} low", f"{level} high"], rows
            )
        )
        self.notes.setText("\n".join(notes[:6]))


def _readings(line: str) -> list[float]:
    """A comma between digits could be a decimal mark or a separator, so it is not guessed at."""
    try:
        return [
            float(word) for word in re.split(r",\s+|[;\s]+", line.replace("−", "-").rstrip(",;"))
        ]
    except ValueError:
        raise InputError("Write numbers with a decimal point, and spaces between them.") from None
