"""Predicts the rows of another file, or of the table itself."""

from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QScrollArea, QVBoxLayout, QWidget

from linexplorer.analysis.prediction import Prediction, intervals_of, predict
from linexplorer.data.table import Table
from linexplorer.document.replacing import prepared
from linexplorer.errors import InputError, expected
from linexplorer.export.tables import TextTable, prediction_table
from linexplorer.progress import Progress
from linexplorer.wording import count
from linexplorer_app.controls.basic import button, configured, label, row
from linexplorer_app.controls.files import (
    TABLE_KINDS,
    ask_for_file,
    ask_for_target,
    beside,
    protect,
)
from linexplorer_app.controls.progress import WorkIndicator
from linexplorer_app.controls.table import TableView
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.worker import Worker
from linexplorer_app.state.workspace import Workspace

MOST_SHOWN = 200
NOTHING = TextTable([], [])

Result = tuple[Table, Prediction]


class ScoringDialog(QDialog):
    """It follows the fit for as long as it is open."""

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self.setWindowTitle("Predict other rows")
        self.setObjectName("view")
        self.resize(920, 520)
        self.result_shown: Result | None = None
        self.worker, self.writer = Worker(self), Worker(self)  # a new fit must not cancel a save
        self._workspace = workspace
        self._path: Path | None = None
        self._predicted_from: object = None
        self.heading, self.notes = label(role="title", wrap=True), label(role="notes", wrap=True)
        self.table = configured(TableView(), accessibleName="The predictions")
        self.save_button = button("Save…", self._choose_target)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setWidget(self.table)
        layout = QVBoxLayout(self)
        choices = (
            button("Another file…", self._choose_file),
            button("This table", lambda: self.score(None)),
        )
        working = (WorkIndicator(each, each.cancel) for each in (self.worker, self.writer))
        layout.addLayout(row(*choices, QWidget(), *working, self.save_button, stretch=2))
        for widget in (self.heading, scroller, self.notes):
            layout.addWidget(widget)
        workspace.changed.connect(self._follow)

    def score(self, path: Path | None) -> None:
        """With None, the table on screen, its rows with an empty response included."""
        study = self._workspace.snapshot.study
        self._path, self._predicted_from, fit = path, study, study.fit
        self._show(None)

        def work(progress: Progress) -> tuple[Result, TextTable]:
            if fit is None:
                raise InputError(str(study.problem))
            new = study.table
            if path:
                new = prepared(study.document, study.document.source.read_alike(path, progress))
            prediction = predict(fit.inference, new, progress)
            names = [name for name in new.columns if new.column(name).is_index][:1]
            names = names or fit.model.predictors[:6]
            return (new, prediction), prediction_table(prediction, 5, MOST_SHOWN, new, names)

        self.worker.run(work, lambda done: self._show(*done), self._fail)

    def save(self, target: Path) -> None:
        if not (result := self.result_shown):
            return
        sources = self._path, self._workspace.document.source.path

        def work(progress: Progress) -> None:
            from linexplorer.export.table_files import with_predictions, write_table

            protect(target, sources)
            write_table(target, with_predictions(*result), progress)

        said = "\n".join([*result[1].notes, f"Saved as {target.name}."])
        self.writer.wait()
        self.writer.run(work, lambda _: self.notes.setText(said), self._fail)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow(self._workspace.snapshot)

    def _follow(self, snapshot: Snapshot) -> None:
        if (
            self.isVisible()
            and snapshot.study is not self._predicted_from
            and not snapshot.is_moving
        ):
            self.score(self._path)

    def _show(self, result: Result | None, shown: TextTable = NOTHING) -> None:
        self.result_shown = result
        self.save_button.setEnabled(result is not None)
        self.notes.setText("\n".join(result[1].notes) if result else "")
        model = self._workspace.snapshot.study.document.model
        self.table.present(shown)
        rows = f": {count(len(result[0]), 'row')}" if result else ""
        cut = (
            f" (the first {MOST_SHOWN} are shown)" if result and len(result[0]) > MOST_SHOWN else ""
        )
        name = self._path.name if self._path else "This table"
        self.heading.setText(f"{name}{rows}{cut}. {intervals_of(model)}.")

    def _fail(self, error: Exception) -> None:
        self.notes.setText(str(expected(error)))

    def _choose_file(self) -> None:
        if path := ask_for_file(self, "Rows to predict", self._workspace.document.source.path):
            self.score(path)

    def _choose_target(self) -> None:
        proposed = beside(self._path or self._workspace.document.source, " predicted.csv")
        if path := ask_for_target(self, "Save the predictions", proposed, TABLE_KINDS):
            self.save(path)
