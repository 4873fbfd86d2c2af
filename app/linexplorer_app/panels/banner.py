"""The line above the views: what went wrong, what was assumed, and what must be asked."""

import re
from functools import partial

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QWidget

from linexplorer.document import columns
from linexplorer.document.sheet import has_case_twins
from linexplorer.document.source import Source
from linexplorer.document.study import Study
from linexplorer.errors import AmbiguousInput, InputError, Question
from linexplorer.wording import count
from linexplorer_app.controls.basic import reason_of
from linexplorer_app.controls.notice import Answers, Notice, show_text
from linexplorer_app.state import commands
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace


class Banner(Notice):
    """It lies where its `room` is laid out, and over the views' title bars if that is empty.

    Only what comes with new data takes room, so that the views never shift under the mouse.
    """

    options_wanted = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._study: Study | None = None
        self._described: Source | None = None
        self._is_about_the_file = False
        self.room = QWidget(maximumHeight=0)
        for watched in (self, self.room):
            watched.installEventFilter(self)
        workspace.refused.connect(self.refuse)
        workspace.changed.connect(self._follow)

    def say(self, text: str, answers: Answers = ()) -> None:
        super().say(text, answers)
        self._settle()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is self:
            if event.type() == QEvent.Type.HideToParent:
                self.room.setFixedHeight(0)
        elif event.type() == QEvent.Type.ParentChange:
            self.setParent(self.room.parentWidget())
        elif event.type() in (QEvent.Type.Move, QEvent.Type.Resize):
            self._settle()
        return False

    def _settle(self) -> None:
        if self.room.parent() and not self.isHidden():
            room = self.room
            self.setGeometry(room.x(), room.y(), room.width(), self.heightForWidth(room.width()))
            self.raise_()
            if self._is_about_the_file:
                room.setFixedHeight(self.height())

    def refuse(self, error: InputError, answers: Answers = ()) -> None:
        self._is_about_the_file = False
        if isinstance(error, AmbiguousInput) and not answers:
            self.ask(error.question)
        else:
            self.say(reason_of(error), answers)

    def list_set_aside(self) -> None:
        show_text(self, "Edits that were set aside", "\n".join(self._workspace.document.set_aside))

    def _follow(self, snapshot: Snapshot) -> None:
        study = snapshot.study
        if study is self._study or snapshot.is_moving:
            return
        self._study, source = study, study.document.source
        if isinstance(study.problem, AmbiguousInput):
            self.ask(study.problem.question)
        elif source is not self._described:  # a question may have stood in its way until now
            self._describe(study)
        elif not self._is_about_the_file:
            self.hide()

    def ask(self, question: Question, preface: str = "") -> None:
        source, text = self._workspace.document.source, preface + question.text
        self._is_about_the_file = False
        answer = partial(commands.answer, self._workspace, question)
        answers = [(words, partial(answer, value)) for words, value in question.answers]
        options = [("Import options…", partial(self.options_wanted.emit))] if source.origin else []
        self.say(text, [*answers, *options])

    def _describe(self, study: Study) -> None:
        document, table = study.document, study.table
        self._described = document.source
        remarks, answers = list(table.notes), []
        if twins := [name for name in table.columns if has_case_twins(table.column(name))]:
            answers.append(("Merge the labels", partial(self._merge, twins)))
        if document.set_aside:
            edits = count(len(document.set_aside), "edit")
            remarks.insert(0, f"Set aside {edits} of the earlier data")
            answers.append(("List them", partial(self.list_set_aside)))
        if table.notes and document.source.origin:
            answers.append(("Import options…", partial(self.options_wanted.emit)))
        self._is_about_the_file = True
        line = "; ".join([*remarks[:1], *map(_uncapitalised, remarks[1:])])
        self.say(f"{document.source.name}: {line}." if remarks else "", answers)

    def _merge(self, names: list[str]) -> None:
        self._is_about_the_file = False
        commands.change(self._workspace, "merge", partial(columns.with_case_merged, names=names))


def _uncapitalised(note: str) -> str:
    """Names such as UTF-16 and Windows-1252 keep their capitals."""
    return note[0].lower() + note[1:] if re.match(r"[A-Z][a-z-]+\b(?![-\d])", note) else note
