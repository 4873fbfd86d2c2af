"""Shows the script that repeats the analysis, to be copied or saved."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QFontDatabase, QGuiApplication, QShowEvent
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QVBoxLayout, QWidget

from linexplorer.document.study import Study
from linexplorer.errors import expected
from linexplorer.export.atomic import replacing
from linexplorer.progress import Progress
from linexplorer_app.controls.basic import Choice, button, label, reason_of, row
from linexplorer_app.controls.files import ask_for_target, beside, protect
from linexplorer_app.controls.progress import WorkIndicator
from linexplorer_app.state.worker import Worker
from linexplorer_app.state.workspace import Workspace

ENDINGS = {"Python": ".py", "R": ".R"}
MOST_SHOWN = 40_000


class ScriptDialog(QDialog):
    """While it is open, the script follows the analysis."""

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self.setWindowTitle("Script")
        self._workspace, self.worker = workspace, Worker(self)
        self._written: tuple[Study, str] | None = None
        self._script = ""
        self.language = Choice("The script's language", lambda _: self._follow())
        self.language.offer(list(ENDINGS), "Python")
        self.text = QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setAccessibleName("The script")
        fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        self.text.setStyleSheet(f"font: 12px '{fixed.family()}';")
        self.status = label(role="aside", wrap=True)
        self.copy, self.save = button("Copy", self._copy), button("Save…", self._choose_target)
        self.copy.setToolTip("Copy the whole script")
        self.save.setToolTip("Save the script as a file")
        working = WorkIndicator(self.worker, self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(self.text)
        layout.addLayout(row(self.language, self.status, working, self.copy, self.save, stretch=1))
        self.resize(780, 560)
        workspace.changed.connect(self._follow)
        self.finished.connect(self._stop)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow()

    def save_to(self, path: Path) -> None:
        script, source = self._script, self._workspace.document.source.path

        def write(_: Progress) -> None:
            protect(path, [source])
            with replacing(path) as file:
                file.write(script.encode())

        self.worker.run(write, lambda _: self.status.setText(f"Saved as {path.name}"), self._fail)

    def _follow(self) -> None:
        study, language = self._workspace.snapshot.study, self.language.currentText()
        if self.isVisible() and self._written != (study, language):
            self._written = study, language
            self._offer("")
            self.status.setText("Checking that the script will read the data as they are here…")
            self.worker.run(partial(_write, study, language), self._show, self._refuse)

    def _stop(self) -> None:
        self.worker.cancel()
        self._written = None

    def _offer(self, script: str) -> None:
        self._script = script
        for each in (self.copy, self.save):
            each.setEnabled(bool(script))

    def _show(self, written: tuple[str, str]) -> None:
        script, advice = written
        self._offer(script)
        if len(script) > MOST_SHOWN:
            script = f"{script[: MOST_SHOWN // 2]}\n\n    ⋮\n\n{script[-MOST_SHOWN // 2 :]}"
            advice += " Its middle is not shown here."
        scrolled = self.text.verticalScrollBar().value()
        self.text.setPlainText(script)
        self.text.verticalScrollBar().setValue(scrolled)
        self.status.setText(advice)

    def _refuse(self, error: Exception) -> None:
        self.text.clear()
        self._fail(error)

    def _fail(self, error: Exception) -> None:
        self.status.setText(reason_of(expected(error)))

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._script)
        self.status.setText("Copied.")

    def _choose_target(self) -> None:
        language = self.language.currentText()
        proposed = beside(self._workspace.document.source, f" analysis{ENDINGS[language]}")
        kinds = {f"{language} script": ENDINGS[language]}
        if path := ask_for_target(self, "Save the script", proposed, kinds):
            self.save_to(path)


def _write(study: Study, language: str, progress: Progress) -> tuple[str, str]:
    """The script, and how to run it."""
    from linexplorer.handover import scripts  # polars is slow to load

    script = scripts.write_script(study, language.lower(), progress=progress)
    if scripts.HOLDS_DATA in script:
        return script, f"It holds its own data. {scripts.caution_for(study, script)}".rstrip()
    return script, f"Run it in the folder that holds {study.document.source.name}."
