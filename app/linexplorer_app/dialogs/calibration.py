"""Inverse prediction: reads unknowns off a calibration line or curve."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtGui import QGuiApplication, QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFormLayout,
    QPlainTextEdit,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from linexplorer.document.reading_off import Calibrator, ReadOff, read_off
from linexplorer.document.study import Study
from linexplorer.document.unknowns import Unknowns
from linexplorer.errors import InputError, expected
from linexplorer.export.markup import CELLS, TABLE_FORMS
from linexplorer.export.tables import DIGITS_TO_COMPUTE_WITH, DIGITS_TO_READ, TextTable
from linexplorer.wording import count
from linexplorer_app.controls.basic import Choice, button, configured, label, menu_text, row
from linexplorer_app.controls.table import TableView
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.worker import Worker
from linexplorer_app.state.workspace import Workspace

EACH_ALONE = "(each row alone)"
FILTERED = "Rows that the filter hides are not taken. Clear it if they are the unknowns.\n"
MOST_FIELDS, MOST_NOTES = 20, 6
TYPING_PAUSE = 300  # milliseconds


class CalibrationDialog(QDialog):
    """It edits the document's unknowns, and follows the fit for as long as it is open."""

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self.setWindowTitle("Read off unknowns")
        self.setObjectName("view")
        self.resize(680, 520)
        self.worker = Worker(self)
        self.result_shown: ReadOff | None = None
        self._workspace = workspace
        self._study: Study | None = None
        self._pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE)
        self._pause.timeout.connect(self._commit)
        self.given: dict[str, Choice] = {}
        self.unknown = Choice("The predictor to find", lambda _: self._commit())
        self.from_table = configured(QCheckBox(), toolTip="Take unknowns from the table")
        self.from_table.clicked.connect(lambda: self._commit())
        self.named_by = Choice("Rows of one name are replicates", lambda _: self._commit())
        self.readings = configured(
            QPlainTextEdit(tabChangesFocus=True),
            accessibleName="Readings",
            placeholderText="Sample A: 41.2 40.7",
            maximumHeight=110,
        )
        self.readings.textChanged.connect(self._pause.start)
        self.prompt, self.notes = label(wrap=True), label(role="notes", wrap=True)
        self.table = configured(TableView(), accessibleName="The unknowns")
        self.copy = button("Copy the table", self._copy)
        self._form = QFormLayout()
        self._form.addRow(label("Find"), self.unknown)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setWidget(self.table)
        layout = QVBoxLayout(self)
        layout.addLayout(self._form)
        layout.addLayout(row(self.from_table, self.named_by, QWidget(), stretch=2))
        for widget in (self.prompt, self.readings, scroller, self.notes):
            layout.addWidget(widget, int(widget is scroller))
        kept = label("They are saved with the document, and listed in the report.", "aside")
        layout.addLayout(row(kept, self.copy, button("Close", self.close), stretch=0))
        self.readings.setFocus()
        workspace.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow(self._workspace.snapshot)
        if self.from_table.isEnabled() and self._workspace.document.unknowns is None:
            self._keep(Calibrator(self._workspace.snapshot.study).proposal())

    def hideEvent(self, event: QHideEvent) -> None:
        if self._pause.isActive():
            self._commit()
        super().hideEvent(event)

    def _commit(self) -> None:
        self._pause.stop()
        named_by = self.named_by.currentText() if self.named_by.currentIndex() > 0 else None
        self._keep(
            Unknowns(
                self.readings.toPlainText(),
                self.from_table.isChecked(),
                named_by,
                self.unknown.currentText() or None,
                {name: field.currentText() for name, field in self.given.items()},
            )
        )

    def _keep(self, unknowns: Unknowns) -> None:
        document = self._workspace.document
        kept = unknowns if unknowns.from_table or unknowns.lines else None
        if kept != document.unknowns:
            self._workspace.commit("unknowns", replace(document, unknowns=kept))
        else:
            self._ask(self._workspace.snapshot.study)

    def _follow(self, snapshot: Snapshot) -> None:
        study, before = snapshot.study, self._study
        if not self.isVisible() or study is before or snapshot.is_sliding:
            return
        self._study, unknowns = study, study.document.unknowns
        is_typing = self._pause.isActive()
        if not is_typing:
            if self.readings.toPlainText() != (typed := unknowns.typed if unknowns else ""):
                self.readings.setPlainText(typed)
            self.from_table.setChecked(bool(unknowns and unknowns.from_table))
        self._ask(study)
        if not is_typing:
            self._pause.stop()  # those changes were not the user's

    def _ask(self, study: Study) -> None:
        """Fits the controls to the model, and works the unknowns out."""
        unknowns = study.document.unknowns
        try:
            chosen = unknowns.predictor if unknowns else self.unknown.currentText()
            calibrator = Calibrator(study, chosen)
        except InputError as error:
            self.worker.cancel()
            self.from_table.setEnabled(False)
            self._fail(error)
            return
        self.unknown.offer(calibrator.fit.design.numeric_predictors, calibrator.predictor)
        rows = len(calibrator.rows())
        lacking = f"{count(rows, 'row')} without {calibrator.predictor}"
        self.from_table.setText(menu_text(f"Take the table's {lacking}, named by"))
        self.from_table.setEnabled(rows > 0 or self.from_table.isChecked())
        names = [k for k in study.table.columns if k not in calibrator.fit.model.inputs]
        named_by = (
            unknowns if unknowns and unknowns.from_table else calibrator.proposal()
        ).named_by
        self.named_by.offer([EACH_ALONE, *names], named_by if named_by in names else EACH_ALONE)
        self.named_by.setEnabled(self.from_table.isChecked())
        is_hiding = not rows and study.document.filtered_from(study.table)
        self.prompt.setText(
            f"{FILTERED if is_hiding else ''}Type or paste readings of {calibrator.response}: "
            "a line for each unknown, with spaces between replicates."
        )
        if not self._pause.isActive():
            self._lay_out_fields(calibrator, unknowns)
        self.worker.run(partial(read_off, study), self._show, self._fail)

    def _lay_out_fields(self, calibrator: Calibrator, unknowns: Unknowns | None) -> None:
        """One for every other input of the model."""
        typed = {name: field.currentText() for name, field in self.given.items()}
        if list(self.given) != (asked := calibrator.asked[:MOST_FIELDS]):
            while self._form.rowCount() > 1:
                self._form.removeRow(1)
            self.given = {name: Choice(name, lambda _: self._pause.start()) for name in asked}
            for name, field in self.given.items():
                if name not in calibrator.fit.design.categories:
                    field.allow_typing()
                    field.editTextChanged.connect(lambda: self._pause.start())
                self._form.addRow(label(f"at {name}"), field)
        for name, field in self.given.items():
            text = (unknowns.given if unknowns else typed).get(name, calibrator.usual(name))
            levels = calibrator.fit.design.categories.get(name)
            if levels or text != field.currentText():
                with QSignalBlocker(field):
                    field.offer(levels.labels if levels else [], text)

    def _show(self, result: ReadOff | None) -> None:
        self.result_shown = result
        is_any = bool(result and result.samples)
        self.table.present(result.table(DIGITS_TO_READ) if result and is_any else TextTable([], []))
        self.copy.setEnabled(is_any)
        lines = [*result.notes[:MOST_NOTES], result.method] if result and is_any else []
        self.notes.setText("\n".join(lines))

    def _fail(self, error: Exception) -> None:
        problem = expected(error)
        self._show(None)
        self.notes.setText(str(problem))

    def _copy(self) -> None:
        if self.result_shown:
            cells = TABLE_FORMS[CELLS](self.result_shown.table(DIGITS_TO_COMPUTE_WITH))
            QGuiApplication.clipboard().setText(cells)
            self._workspace.remarked.emit("Copied the unknowns")
