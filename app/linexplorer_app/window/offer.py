"""Offers the work that a crash left unsaved."""

import time
from functools import partial

from linexplorer.document import linx
from linexplorer.errors import InputError
from linexplorer.lessons.lesson import is_lesson
from linexplorer_app.controls.notice import Answers, Notice
from linexplorer_app.state.recovery import Copy, orphan
from linexplorer_app.window.session import Session
from linexplorer_app.window.teaching import Teaching


class RecoveryOffer(Notice):
    """One copy at a time. What is merely dismissed is offered by the next window."""

    def __init__(self, session: Session, teaching: Teaching) -> None:
        super().__init__()
        self._session, self._teaching = session, teaching
        self._copy: Copy | None = None
        self.dismissed.connect(self.withdraw)

    def look(self) -> None:
        self._copy = copy = orphan()
        if copy is None:
            self.say("")
            return
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(copy.path.stat().st_mtime))
        if is_lesson(copy.path):
            choices: Answers = [
                ("Recover", partial(self._recover_lesson, copy)),
                ("Discard", self._discard),
            ]
            self.say(f"An unsaved lesson from {when} can be recovered.", choices)
            return
        try:
            name = linx.source_name(copy.path)
        except InputError as error:
            self.say(
                f"Unsaved work from {when} was found, but cannot be recovered. {error}",
                [("Discard", self._discard)],
            )
            return
        answers: Answers = [
            ("Recover", partial(self._session.recover, copy, self.look)),
            ("Discard", self._discard),
        ]
        self.say(f"Unsaved work on “{name}” from {when} can be recovered.", answers)

    def withdraw(self) -> None:
        if self._copy:
            self._copy.release()

    def _recover_lesson(self, copy: Copy) -> None:
        self._teaching.open(copy.path, copy)
        self.look()

    def _discard(self) -> None:
        if self._copy:
            self._copy.discard()
        self.look()
