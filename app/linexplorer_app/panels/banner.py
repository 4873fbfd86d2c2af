"""A line above the views, for what went wrong, what was assumed, and what must be asked."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton

from linexplorer.document.study import Study
from linexplorer.errors import AmbiguousInput, InputError
from linexplorer.model.expression import FormulaError
from linexplorer_app.controls.basic import action, button, label, tool_button
from linexplorer_app.state import commands
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace


class Banner(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.setVisible(False)
        self._workspace = workspace
        self._study: Study | None = None
        self._is_about_the_file = False
        self.message = label(wrap=True)
        self.answers: list[QPushButton] = []
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(12, 4, 4, 4)
        self._row.addWidget(self.message, 1)
        self._row.addWidget(tool_button(action(self, "Dismiss", self.hide, "x")))
        workspace.refused.connect(self._refuse)
        workspace.changed.connect(self._follow)

    def _say(self, text: str, answers: Sequence[tuple[str, Callable[[], None]]] = ()) -> None:
        for old in self.answers:
            old.deleteLater()
            old.hide()
        self.answers = [button(words, answer) for words, answer in answers]
        for place, answer in enumerate(self.answers, 1):
            self._row.insertWidget(place, answer)
        self.message.setText(text)
        self.setVisible(bool(text))

    def _refuse(self, error: InputError) -> None:
        self._is_about_the_file = False
        self._say(error.reason if isinstance(error, FormulaError) else str(error))

    def _follow(self, snapshot: Snapshot) -> None:
        before, study = self._study, snapshot.study
        if study is before or snapshot.is_moving:
            return
        self._study, source = study, study.document.source
        if isinstance(study.problem, AmbiguousInput):
            question, self._is_about_the_file = study.problem.question, False
            answer = partial(commands.answer, self._workspace, question.option)
            answers = [(words, partial(answer, value)) for words, value in question.answers]
            self._say(question.text, answers) if source.can_be_reread else self._say(
                str(study.problem)
            )
        elif before is None or source is not before.document.source:
            self._is_about_the_file = True
            self._say(
                (source.table.notes and f"{source.name}: {'; '.join(source.table.notes)}.") or ""
            )
        elif not self._is_about_the_file:
            self.hide()
