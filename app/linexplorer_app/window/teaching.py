"""Lessons in the window: opening them, stepping through their scenes, and making them."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from linexplorer.arrays import NO_ROWS
from linexplorer.lessons import files
from linexplorer.lessons.lesson import SUFFIX, Lesson, Scene
from linexplorer.lessons.quantities import Situation
from linexplorer.progress import Progress
from linexplorer_app.controls.basic import action, fill_menu, menu_text
from linexplorer_app.controls.files import ask_for_target
from linexplorer_app.controls.typeset import prepare
from linexplorer_app.controls.unsaved import ask_to_save
from linexplorer_app.dialogs.lesson_editor import LessonEditor
from linexplorer_app.panels.lesson import LessonBand
from linexplorer_app.state import home
from linexplorer_app.state.course import Course
from linexplorer_app.state.recovery import Copy, Recovery
from linexplorer_app.state.worker import Worker
from linexplorer_app.state.workspace import INSTANT_CELLS, Workspace
from linexplorer_app.window.docks import Docks
from linexplorer_app.window.session import Session


class Teaching(QObject):
    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        session: Session,
        docks: Docks,
        side_panel: QAction,
        another: Callable[[], "Teaching"],
    ) -> None:
        """`another` opens a second window, for a lesson that would displace the user's work."""
        super().__init__(window)
        self._window, self._workspace, self._session = window, workspace, session
        self._docks, self._side_panel, self._another = docks, side_panel, another
        self.course, self.reader = Course(self), Worker(self)
        self._importer = Worker(self)
        self.recovery = Recovery(self, SUFFIX, self._copy_for_recovery)
        self.editor: LessonEditor | None = None
        self.back = action(
            self, "Back", partial(self._step, -1), keys=["PgUp"], tip="The scene before"
        )
        self.next = action(
            self, "Next", partial(self._step, 1), keys=["PgDown"], tip="The next scene"
        )
        self.reset = action(
            self, "Reset", partial(self._step, 0), keys=["Ctrl+R"], tip="Begin the scene again"
        )
        tip = "The data, the model and the views as they now are, after this scene"
        self.add = action(self, "&Add this as a scene", self._add, keys=["Ctrl+Shift+A"], tip=tip)
        tip = "Make the scene begin as the window now is, and keep its words"
        self.update = action(self, "&Update the scene to this", self._update, tip=tip)
        self.edit = action(self, "&Edit the lesson…", self._edit, "pencil-simple")
        self.save = action(self, "&Save the lesson…", self._choose_target)
        self.close = action(self, "&Close the lesson", self._close, "x")
        self.sequel = action(self, "Next lesson", self._open_sequel, tip="Open the next lesson")
        self.finish = action(self, "Finish", self._close, tip="Close the lesson")
        self.course.changed.connect(self._follow)  # before the band, which reads the actions
        tools = [self.close, self.edit, self.reset, self.back]
        onward = [self.next, self.sequel, self.finish]
        self.band = LessonBand(workspace, self.course, self.situation, tools, onward)
        self._sequel: Path | None = None
        self.menu = QMenu("&Lessons", window)
        self.bundled = [
            action(self, menu_text(f"{k}. {title}"), partial(self.open, path))
            for k, (title, path) in enumerate(files.bundled().items(), 1)
        ]
        choose = action(self, "&Open a lesson…", self._choose_file)
        fill_menu(self.menu, [*self.bundled, choose, None, self.back, self.next, self.reset, None])
        fill_menu(self.menu, [self.add, self.update, self.edit, self.save, self.close])
        self.recovery.failed.connect(workspace.remarked)
        self._follow()

    def situation(self) -> Situation:
        snapshot = self._workspace.snapshot
        others = {"fit.hidden": float(snapshot.hides_fit), "rows.selected": len(snapshot.selection)}
        for view in self._docks.on_screen:
            known: Mapping[str, Any] = {"shown": True, **view.settings(), **view.readings()}
            others |= {
                f"{view.name}.{k}": float(v) for k, v in known.items() if isinstance(v, int | float)
            }
        return Situation(snapshot.study, snapshot.fit, others)

    def open(self, path: Path, copy: Copy | None = None) -> None:
        """In the background. With `copy`, it is a lesson to recover, which is in no file yet."""

        def begin(lesson: Lesson) -> None:
            is_free = self._session.has_nothing_to_lose and not self.course.is_unsaved
            (self if is_free else self._another()).begin(lesson, path, copy)

        self.reader.run(partial(_load, path), begin, self._session.report)

    def begin(self, lesson: Lesson, path: Path, copy: Copy | None) -> None:
        is_users = copy is None and path not in files.bundled().values()
        self._sequel = dict(pairwise(files.bundled().values())).get(path)
        self.course.open(lesson, path.absolute() if is_users else None, is_saved=copy is None)
        self.go_to(0)
        self._importer.run(_import_ahead, lambda _: None, self._session.report)
        if copy:
            self.recovery.adopt(copy)
        if is_users:
            home.remember(path)

    def go_to(self, place: int) -> None:
        """The scene is then there to play with: leaving it asks nothing."""
        lesson, session = self.course.lesson, self._session
        if not (lesson and 0 <= place < len(lesson.scenes)):
            self.course.changed.emit()
            return
        scene = lesson.scenes[place]

        def arrived(_: None) -> None:
            self._docks.clear()
            self._workspace.set(selection=NO_ROWS)
            session.note_opened(None, scene.screen, is_scene=True)
            if bool(scene.screen.get("side_panel")) != self._side_panel.isChecked():
                self._side_panel.trigger()
            self.course.set(self.course.lesson, place)
            if view := self._docks.current:
                view.setFocus()

        is_slow = scene.document.cells > INSTANT_CELLS / 10
        start = partial(
            self._workspace.start, lambda _: (scene.document, None), arrived, is_slow, None
        )
        is_kept = any(each.document is self._workspace.document for each in lesson.scenes)
        start() if is_kept and session.path is None else session.after_asking(start)

    def save_to(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        lesson = self.course.lesson or Lesson()

        def saved(_: None) -> None:
            home.remember(path)
            self.course.note_saved(lesson, path.absolute())
            self._workspace.remarked.emit(f"Saved the lesson as {path.name}")
            then()

        self._session.write(partial(files.save, path, lesson), saved)

    def after_asking(self, then: Callable[[], object]) -> None:
        """Goes on at once unless the lesson has changes that would be lost."""
        if self.course.lesson and self.course.is_unsaved:
            question = f"Save the lesson “{self.course.lesson.title}” first?"
            ask_to_save(self._window, question, partial(self._choose_target, then), then)
        else:
            then()

    def _step(self, step: int) -> None:
        if not self._workspace.snapshot.is_moving:
            self.go_to(self.course.place + step)

    def _state(self) -> dict[str, Any]:
        self._session.finish_typing()
        screen = dict(self._session.screen())
        screen["views"] = {k: v for k, v in screen["views"].items() if k in screen["places"]}
        screen["side_panel"] = self._side_panel.isChecked()
        return {"document": self._workspace.document, "screen": screen}

    def _add(self) -> None:
        course = self.course
        place = course.place + bool(course.count)
        course.set(
            (course.lesson or Lesson()).replacing(place, place, Scene(**self._state())), place
        )
        self._workspace.remarked.emit(f"Added as scene {place + 1}; the pencil edits its words")
        if self.editor and self.editor.isVisible():
            self.editor.begin_writing()

    def _update(self) -> None:
        course = self.course
        if course.scene:
            course.discard(replace(course.scene, **self._state()))
            self._workspace.remarked.emit(f"Scene {course.place + 1} now begins like this")

    def _edit(self) -> None:
        if not self.editor:
            commands = [self.add, self.update, self.save]
            self.editor = LessonEditor(
                self._window, self.course, self.situation, self.go_to, commands
            )
            self.editor.addAction(action(self.editor, "Save", self.save.trigger, keys=["Ctrl+S"]))
        self.editor.show()
        self.editor.activateWindow()
        self.editor.begin_writing()

    def _close(self) -> None:
        def close() -> None:
            self._sequel = None
            self.course.open(None, None)
            if self.editor:
                self.editor.close()
            if not self._side_panel.isChecked() and not self._window.isFullScreen():
                self._side_panel.trigger()

        self.after_asking(close)

    def _open_sequel(self) -> None:
        if self._sequel:
            self.open(self._sequel)

    def _choose_file(self) -> None:
        kinds = f"Lessons (*{SUFFIX})"
        if name := QFileDialog.getOpenFileName(self._window, "Open a lesson", "", kinds)[0]:
            self.open(Path(name))

    def _choose_target(self, then: Callable[[], object] = lambda: None) -> None:
        title = "".join(c for c in (self.course.lesson or Lesson()).title if c not in '/\\:*?"<>|')
        proposed = self.course.path or Path(f"{title[:80]}{SUFFIX}")
        if path := ask_for_target(self._window, "Save the lesson", proposed, {"Lesson": SUFFIX}):
            self.save_to(path, then)

    def _copy_for_recovery(self) -> Callable[[Path, Progress], None] | None:
        if not (self.course.is_unsaved and (lesson := self.course.lesson)):
            return None
        return lambda path, progress: files.write(path, lesson, progress)

    def _follow(self) -> None:
        course = self.course
        self.back.setEnabled(course.place > 0)
        self.next.setEnabled(course.place + 1 < course.count)
        self.sequel.setEnabled(self._sequel is not None)
        for each in (self.reset, self.update, self.save, self.close):
            each.setEnabled(bool(course.count))
        self.recovery.schedule(1000) if course.is_unsaved else self.recovery.discard()


def _load(path: Path, progress: Progress) -> Lesson:
    prepare([], 1, math.inf)  # the typesetter is slow to import, and here that holds up nothing
    return files.load(path, progress)


def _import_ahead(progress: Progress) -> None:
    """While the first scene is read, so that a later one with a spline does not wait for it."""
    import_module("scipy.interpolate")
