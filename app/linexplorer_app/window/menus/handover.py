"""The report, the script, and copies of the results."""

from functools import cached_property, partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from linexplorer.export.markup import CELLS, EQUATION_FORMS, TABLE_FORMS
from linexplorer.export.tables import DIGITS_TO_COMPUTE_WITH, DIGITS_TO_READ, coefficient_table
from linexplorer.progress import Progress
from linexplorer_app.controls.basic import action, fill_menu
from linexplorer_app.controls.files import ask_for_target, beside, protect
from linexplorer_app.controls.progress import waiting
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.window.session import Session


class HandoverMenu(QObject):
    def __init__(self, window: QWidget, workspace: Workspace, session: Session) -> None:
        super().__init__(window)
        self._window, self._workspace, self._session = window, workspace, session
        self.report = action(self, "&Report…", self._choose_report, keys=["Ctrl+Shift+R"])
        self.report.setToolTip("Export a report as PDF or HTML")
        self.script = action(
            self, "&Script in Python or R…", self._show_script, tip="Export the analysis as code"
        )
        self.tables = {
            k: action(self, f"As {k}", partial(self._copy_table, k)) for k in TABLE_FORMS
        }
        self.equations = {
            k: action(self, f"As {k}", partial(self._copy_equation, k)) for k in EQUATION_FORMS
        }
        submenus = {"Copy the &coefficients": self.tables, "Copy the &equation": self.equations}
        copying = (
            fill_menu(QMenu(title, window), list(forms.values())).menuAction()
            for title, forms in submenus.items()
        )
        self.actions: list[QAction | None] = [*copying, None, self.report, self.script]
        """They go in the Share menu."""
        workspace.changed.connect(self._follow)
        self._follow(workspace.snapshot)

    @cached_property
    def script_dialog(self) -> QWidget:
        from linexplorer_app.dialogs.script import ScriptDialog

        return ScriptDialog(self._window, self._workspace)

    def report_to(self, path: Path) -> None:
        """The numbers and the file are made in the background; only the plots need this thread."""
        from linexplorer.handover.report import compose_report
        from linexplorer.handover.report.blocks import Report
        from linexplorer_app.figures.report import draw_for_report, picture_kind, save_report

        study, session = self._workspace.snapshot.study, self._session
        sources = [study.document.source.path, session.path]

        def compose(progress: Progress) -> Report:
            picture_kind(path)
            protect(path, sources)
            return compose_report(study, progress)

        def finish(report: Report) -> None:
            with waiting(self._window, "Drawing the report's plots…") as progress:
                pictures = draw_for_report(study, report, picture_kind(path), progress)
                done = partial(self._workspace.remarked.emit, f"Saved the report as {path.name}")
                session.write(partial(save_report, path, report, pictures), lambda _: done())

        session.write(compose, finish)

    def _choose_report(self) -> None:
        from linexplorer_app.figures.report import REPORT_KINDS

        proposed = beside(self._workspace.document.source, " report.html")
        if path := ask_for_target(self._window, "Save a report", proposed, REPORT_KINDS):
            self.report_to(path)

    def _show_script(self) -> None:
        self.script_dialog.show()
        self.script_dialog.activateWindow()

    def _copy_table(self, form: str) -> None:
        if fit := self._workspace.snapshot.study.fit:
            digits = DIGITS_TO_COMPUTE_WITH if form == CELLS else DIGITS_TO_READ
            table = TABLE_FORMS[form](coefficient_table(fit.inference, digits))
            self._copy(table, f"Copied the coefficients as {form}")

    def _copy_equation(self, form: str) -> None:
        if fit := self._workspace.snapshot.study.fit:
            meaning = "; each ± is one standard error" * (not fit.method.is_penalised)
            self._copy(
                EQUATION_FORMS[form](fit.inference), f"Copied the equation as {form}{meaning}"
            )

    def _copy(self, text: str, remark: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self._workspace.remarked.emit(remark)

    def _follow(self, snapshot: Snapshot) -> None:
        for each in filter(None, (*self.actions, *self.tables.values(), *self.equations.values())):
            each.setEnabled(snapshot.study.fit is not None)
