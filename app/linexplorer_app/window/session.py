"""Opening, saving and closing, so that no work is ever lost on the way."""

import itertools
import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QApplication, QTableView, QWidget

from linexplorer.document import linx
from linexplorer.document.document import Document
from linexplorer.document.opening import open_path
from linexplorer.document.sheet import Sheet
from linexplorer.document.source import Origin
from linexplorer.errors import InputError, expected
from linexplorer.model.formula import Settings
from linexplorer.progress import Progress, part_of
from linexplorer_app.controls.files import ask_for_target, beside
from linexplorer_app.controls.unsaved import ask_to_save
from linexplorer_app.state import home
from linexplorer_app.state.course import Course
from linexplorer_app.state.recovery import Copy, Recovery, Write
from linexplorer_app.state.snapshot import Snapshot, Tool
from linexplorer_app.state.worker import Worker
from linexplorer_app.state.workspace import Refused, Workspace
from linexplorer_app.window.docks import Docks

SLOW_BYTES = 10_000_000

T = TypeVar("T")
Opened = tuple[Document, linx.Screen | None]


class _File(NamedTuple):
    """Where the document is kept, and for which data."""

    path: Path | None
    origin: Origin | None
    stamp: tuple[int, int] | None = None


def _stamp(path: Path | None) -> tuple[int, int] | None:
    """Changes whenever the file does."""
    return (path.stat().st_mtime_ns, path.stat().st_size) if path and path.is_file() else None


def _load_copy(path: Path, progress: Progress) -> Opened:
    """A copy is never handed on, so unlike a document it may tell where the data lie."""
    document, screen = linx.load(path, part_of(progress, 0, 2))
    if isinstance(data := screen.get("data_file"), str):
        source = document.source.reattached(Path(data), part_of(progress, 1, 2))
        document = replace(document, source=source)
    return document, screen


class Session(QObject):
    changed = Signal()
    """The path, or whether there is unsaved work."""
    other_opened = Signal()
    """A document that is no scene."""
    lesson_to_save = Signal(object)
    """With what is to be done afterwards."""

    def __init__(self, window: QWidget, workspace: Workspace, docks: Docks) -> None:
        super().__init__(window)
        self.writer, self.course = Worker(self), Course(self)
        self.recovery = Recovery(self, workspace.agenda, ".linx", self._unsaved)
        self._window, self._workspace, self._docks = window, workspace, docks
        self._saved: Document | None = workspace.document
        """As it was opened or last saved; None for recovered work, which is in no file yet."""
        self._file = _File(None, None)
        self._followed = workspace.document
        self._is_scene = False
        self.recovery.failed.connect(workspace.remarked)
        workspace.changed.connect(self._follow)

    @property
    def path(self) -> Path | None:
        """The document that a save goes to."""
        return None if self._saved is None else self._home

    @property
    def is_in_a_scene(self) -> bool:
        """Whether the lesson keeps the work as it now is, and no document expects it."""
        scenes = self.course.lesson.scenes if self.course.lesson else ()
        return self.path is None and any(s.document is self._workspace.document for s in scenes)

    @property
    def has_unsaved_work(self) -> bool:
        """Playing with a scene, or with an example's sliders or model, is not work to ask about."""
        document, saved = self._workspace.document, self._saved
        if saved is None or document is saved:
            return saved is None
        source = document.source
        if self._is_scene and self.path is None and source.origin is saved.source.origin:
            return False
        is_example = bool(source.recipe or source.credit) and self.path is None
        is_edited = bool(document.changes or document.unknowns)
        return not is_example or is_edited or document.sheet != Sheet.of(source.table)

    @property
    def name(self) -> str:
        """That of the document, also when it has been recovered; or else that of the data."""
        path = self._home
        is_named = path and (self.path or path.is_file())
        return path.name if path and is_named else self._workspace.document.source.name

    @property
    def has_nothing_to_lose(self) -> bool:
        """Whether it holds only a scene, or an example as it came."""
        source, history = self._workspace.document.source, self._workspace.history
        is_untouched = bool(source.recipe or source.credit) and len(history.steps) == 1
        return (self._is_scene or is_untouched) and not (self.path or self.has_unsaved_work)

    def screen(self) -> linx.Screen:
        snapshot, docks = self._workspace.snapshot, self._docks.describe()
        drawn = [view.name for view in self._docks.on_screen if not view.obstacle]
        for name in docks["views"].keys() - drawn:  # their axes may be those of other data
            docks["views"][name] = {k: v for k, v in docks["views"][name].items() if k != "frames"}
        return {
            **docks,
            "locked": snapshot.is_locked,
            "shows_truth": snapshot.shows_truth,
            "hides_fit": snapshot.hides_fit,
        }

    def open(
        self,
        path: Path,
        options: Mapping[str, Any] | None = None,
        formula: str | None = None,
        settings: Settings | None = None,
        refused: Refused | None = None,
    ) -> None:
        if path.is_file() and path.stat().st_size > SLOW_BYTES:
            self._workspace.remarked.emit(f"Reading {path.name}…")
        self.begin(partial(open_path, path, formula, settings, options), path, refused=refused)

    def begin(
        self,
        make: Callable[[Progress], Opened],
        path: Path | None = None,
        is_slow: bool = True,
        refused: Refused | None = None,
    ) -> None:
        """Replaces the document, after asking about unsaved work."""
        self.finish_typing()
        opened = partial(self.note_opened, path)
        start = partial(self._workspace.start, make, opened, is_slow, refused)
        start() if self.is_in_a_scene else self.after_asking(start)

    def note_opened(
        self, path: Path | None, screen: linx.Screen | None, is_scene: bool = False
    ) -> None:
        """`screen` is that of a saved document or a scene, and None for anything else."""
        self.writer.wait()  # a save that ended later would give this document the last one's path
        self.recovery.discard()
        self._workspace.remarked.emit("")  # it was about the last document
        self._is_scene = is_scene
        self._settle(None if screen is None else path, self._workspace.document)
        if path and path.is_file():
            home.remember(path)
        is_blank = not len(self._workspace.snapshot.study.table)
        self._workspace.set(tool=Tool.ADD if is_blank else Tool.MOVE, hides_fit=False)
        if screen is not None:
            self._workspace.set(
                is_locked=bool(screen.get("locked")),
                shows_truth=bool(screen.get("shows_truth")),
                hides_fit=bool(screen.get("hides_fit")),
            )
            self._workspace.flush()
            self._docks.restore(screen)
        if not is_scene:
            self.other_opened.emit()

    def recover(self, copy: Copy, then: Callable[[], None]) -> None:
        def recovered(screen: linx.Screen | None) -> None:
            self.note_opened(None, screen)
            self.recovery.adopt(copy)
            # Only proposed, since that file may have been saved to after the crash.
            proposed = (screen or {}).get("proposed")
            self._settle(Path(proposed) if isinstance(proposed, str) else None, None)
            self._schedule_copy()  # in case it was discarded meanwhile
            then()
            self._docks.setFocus()  # or it would fall from the offer's button into some field

        load = partial(_load_copy, copy.path)
        self.after_asking(partial(self._workspace.start, load, recovered, True, None))

    def finish_typing(self) -> None:
        """What is being typed into a cell is work too."""
        typing = self._window.focusWidget()
        for grid in self._docks.findChildren(QTableView):
            if typing and grid.viewport().isAncestorOf(typing):
                grid.commitData(typing)
                grid.setFocus()
                QApplication.sendPostedEvents(None, QEvent.Type.MetaCall)
                self._workspace.worker.wait()

    def save_now(self, path: Path) -> None:
        self.finish_typing()
        self.writer.wait()
        self._workspace.worker.wait()
        linx.save(path, document := self._workspace.document, self.screen())
        self._note_saved(path, document)

    def save_everything(self) -> None:
        """A lesson with changes first, and then the document unless the lesson holds it."""

        def go_on() -> None:
            if self.path or (self.has_unsaved_work and not self.is_in_a_scene):
                self.save()

        self.lesson_to_save.emit(go_on) if self.course.is_unsaved else self.save()

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        self.writer.wait()
        if self.path is None:
            self.save_as(then)
        elif _stamp(self.path) in (self._file.stamp, None):
            self._save_to(self.path, then)
        else:
            changed = f"“{self.path.name}” has been changed by another window or program."
            self.report(InputError(f"{changed} Use Save as, to keep both or to replace it."))

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        if path := ask_for_target(
            self._window, "Save the document", self._proposed(), {"linexplorer document": ".linx"}
        ):
            self._save_to(path, then)

    def after_asking(self, then: Callable[[], object]) -> None:
        """Goes on at once if nothing would be lost. The question does not block the caller."""
        self.finish_typing()
        self.writer.wait()
        if not self.has_unsaved_work:
            then()
            return
        # A slow save leaves time for more edits, so it asks again.
        save = partial(self.save, partial(self.after_asking, then))
        ask_to_save(self._window, f"Save your work on “{self.name}” first?", save, then)

    def forget_work(self) -> None:
        self.recovery.discard()
        self._settle(self.path, self._workspace.document)

    @property
    def _home(self) -> Path | None:
        """Other data under the same analysis are new work, which must not replace the old."""
        is_same_data = self._workspace.document.source.origin is self._file.origin
        return self._file.path if is_same_data else None

    def _proposed(self) -> Path:
        source = self._workspace.document.source
        names = (beside(source, f" {k}.linx" if k > 1 else ".linx") for k in itertools.count(1))
        # Unlike `Path.exists`, it does not raise for a name that is too long.
        return self._home or next(itertools.filterfalse(os.path.exists, names))

    def _save_to(self, path: Path, then: Callable[[], object]) -> None:
        self.finish_typing()
        document = self._workspace.document

        def saved(_: None) -> None:
            self._note_saved(path, document)
            then()

        work = partial(linx.save, path, document, self.screen())
        self.writer.run(work, saved, self.report, interrupt=False)

    def write(self, work: Callable[[Progress], T], done: Callable[[T], None]) -> None:
        """In the background, once what is being written now is whole."""
        self.writer.wait()
        self.writer.run(work, done, self.report)

    def report(self, error: Exception) -> None:
        self._workspace.refused.emit(expected(error))

    def _note_saved(self, path: Path, document: Document) -> None:
        home.remember(path)
        self._settle(path.absolute(), document)
        self._workspace.remarked.emit(f"Saved as {path.name}")
        if not self.has_unsaved_work:
            self.recovery.discard()

    def _settle(self, path: Path | None, saved: Document | None) -> None:
        origin = (saved or self._workspace.document).source.origin
        self._file, self._saved = _File(path, origin, _stamp(path)), saved
        self.changed.emit()

    def _unsaved(self) -> Write | None:
        if not self.has_unsaved_work:
            return None
        document = self._workspace.document
        screen = {**self.screen(), "proposed": str(self._proposed())}
        screen["data_file"] = document.source.path and str(document.source.path)
        return lambda path, progress: linx.write(path, document, screen, progress)

    def _schedule_copy(self) -> None:
        document = self._workspace.document
        is_small = len(document.source.table) * len(document.sheet.plans) < 20_000_000
        self.recovery.schedule(250 if is_small else 2000)

    def _follow(self, snapshot: Snapshot) -> None:
        document = snapshot.study.document
        if document is self._followed or snapshot.is_moving:
            return
        self._followed = document
        self._schedule_copy() if self.has_unsaved_work else self.recovery.discard()
        self.changed.emit()
