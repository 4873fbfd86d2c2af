"""Lessons in the window: opening them, stepping through their scenes, and making them."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from linexplorer.arrays import NO_ROWS
from linexplorer.document.document import Document
from linexplorer.document.linx import Screen
from linexplorer.lessons import files
from linexplorer.lessons.lesson import SUFFIX, Lesson, Scene
from linexplorer.lessons.quantities import Situation
from linexplorer.progress import Progress
from linexplorer_app.controls import typeset
from linexplorer_app.controls.basic import action, fill_menu, menu_text
from linexplorer_app.controls.files import ask_for_target
from linexplorer_app.controls.prose import Prose
from linexplorer_app.controls.unsaved import ask_to_save
from linexplorer_app.figures.catalogue import saved_places
from linexplorer_app.panels.lesson import LessonBand
from linexplorer_app.state import home
from linexplorer_app.state.recovery import Copy, Recovery
from linexplorer_app.state.worker import Worker
from linexplorer_app.state.workspace import INSTANT_CELLS, Workspace
from linexplorer_app.window.docks import Docks
from linexplorer_app.window.session import Session

if TYPE_CHECKING:
    from linexplorer_app.dialogs.lesson_editor import LessonEditor


class _Visit(NamedTuple):
    lesson: Lesson
    place: int
    screen: Screen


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
        self.course, self.reader = session.course, Worker(self)
        self._visits: WeakKeyDictionary[Document, _Visit] = WeakKeyDictionary()
        """Where each document began or was left, for undo and redo to lead back there."""
        self.recovery = Recovery(self, workspace.agenda, SUFFIX, self._copy_for_recovery)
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
        session.lesson_to_save.connect(self._save_again)
        session.other_opened.connect(self._close_unless_writing)
        self.recovery.failed.connect(workspace.remarked)
        workspace.changed.connect(self._follow_undo)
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
            chosen = self if is_free else self._another()
            then = partial(chosen.begin, lesson, path, copy)
            chosen._workspace.agenda.add(partial(chosen.prepare, lesson.scenes[0], then))

        self.reader.run(partial(_load, path), begin, self._session.report)

    def prepare(self, scene: Scene, then: Callable[[], object]) -> None:
        """Sets the scene's formulas and makes its views, while the last is still on screen."""
        if Prose.prepare(f"{scene.text}\n\n{scene.task}", 1):
            self._docks.stock.prepare(saved_places(scene.screen) or (), then)
        else:
            self._workspace.agenda.add(partial(self.prepare, scene, then))

    def begin(self, lesson: Lesson, path: Path, copy: Copy | None) -> None:
        is_users = copy is None and path not in files.bundled().values()
        self._sequel = dict(pairwise(files.bundled().values())).get(path)
        self.course.open(lesson, path.absolute() if is_users else None, is_saved=copy is None)
        self.go_to(0)
        if copy:
            self.recovery.adopt(copy)
        if is_users:
            home.remember(path)

    def go_to(self, place: int) -> None:
        """The scene is then there to play with: leaving it asks nothing, and can be undone."""
        lesson, session = self.course.lesson, self._session
        if not (lesson and 0 <= place < len(lesson.scenes)):
            self.course.changed.emit()
            return
        scene, workspace = lesson.scenes[place], self._workspace
        has_play = session.has_nothing_to_lose and len(workspace.history.steps) > 1
        if has_play:
            self._visits[workspace.document] = _Visit(lesson, self.course.place, self._screen())

        def arrived(_: None) -> None:
            self._visits[workspace.document] = visit = _Visit(lesson, place, scene.screen)
            self._show(visit)

        is_slow = scene.document.cells > INSTANT_CELLS / 10
        label = "scene change" * has_play
        start = partial(
            workspace.start, lambda _: (scene.document, None), arrived, is_slow, None, label
        )
        start() if session.is_in_a_scene else session.after_asking(start)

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
        self._workspace.agenda.finish()  # the last step may still be on its way
        lesson, place = self.course.lesson, self.course.place + step
        if lesson and 0 <= place < self.course.count and not self._workspace.snapshot.is_moving:
            self.prepare(lesson.scenes[place], partial(self.go_to, place))

    def _show(self, visit: _Visit) -> None:
        self.course.place = visit.place  # the band is told last, when the views can be read
        self._docks.clear()
        self._workspace.set(selection=NO_ROWS)
        if bool(visit.screen.get("side_panel")) != self._side_panel.isChecked():
            self._side_panel.trigger()
        self._session.note_opened(None, visit.screen, is_scene=True)
        self.course.set(self.course.lesson, visit.place)
        if view := self._docks.current:
            view.setFocus()

    def _follow_undo(self) -> None:
        if self._visit_elsewhere():
            self._workspace.agenda.add(self._go_back)  # not in the midst of this change

    def _go_back(self) -> None:
        if visit := self._visit_elsewhere():
            self._show(visit)

    def _visit_elsewhere(self) -> _Visit | None:
        """That of the present document, if it is to another scene of this lesson."""
        visit, course = self._visits.get(self._workspace.snapshot.study.document), self.course
        is_elsewhere = visit and visit.lesson is course.lesson and visit.place != course.place
        return visit if is_elsewhere and self._session.path is None else None

    def _screen(self) -> Screen:
        screen = dict(self._session.screen())
        screen["views"] = {k: v for k, v in screen["views"].items() if k in screen["places"]}
        return screen | {"side_panel": self._side_panel.isChecked()}

    def _state(self) -> dict[str, Any]:
        self._session.finish_typing()
        return {"document": self._workspace.document, "screen": self._screen()}

    def _add(self) -> None:
        course = self.course
        place = course.place + bool(course.count)
        course.set(
            (course.lesson or Lesson()).replacing(place, place, Scene(**self._state())), place
        )
        self._workspace.remarked.emit(
            f"Added as scene {place + 1}; the pencil edits its words, Ctrl+S saves"
        )
        if self.editor and self.editor.isVisible():
            self.editor.begin_writing()

    def _update(self) -> None:
        course = self.course
        if course.scene:
            course.discard(replace(course.scene, **self._state()))
            self._workspace.remarked.emit(f"Scene {course.place + 1} now begins like this")

    def _edit(self) -> None:
        from linexplorer_app.dialogs.lesson_editor import LessonEditor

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

    def _close_unless_writing(self) -> None:
        """A student has moved on, but an author may want the new data for a scene."""
        course, is_editing = self.course, self.editor and self.editor.isVisible()
        if course.count and not (course.path or course.is_unsaved or is_editing):
            self._close()

    def _open_sequel(self) -> None:
        if self._sequel:
            self.open(self._sequel)

    def _choose_file(self) -> None:
        kinds = f"Lessons (*{SUFFIX})"
        if name := QFileDialog.getOpenFileName(self._window, "Open a lesson", "", kinds)[0]:
            self.open(Path(name))

    def _save_again(self, then: Callable[[], object]) -> None:
        self.save_to(self.course.path, then) if self.course.path else self._choose_target(then)

    def _choose_target(self, then: Callable[[], object] = lambda: None) -> None:
        lesson = self.course.lesson or Lesson()
        title = "".join(c for c in lesson.title if c not in '/\\:*?"<>|')
        proposed = self.course.path or Path(f"{title[:80]}{SUFFIX}")
        if path := ask_for_target(self._window, "Save the lesson", proposed, {"Lesson": SUFFIX}):
            if lesson.title == Lesson.title:
                self.course.set(replace(lesson, title=path.stem), self.course.place)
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
    typeset.load()  # it is slow to import, and here that holds up nothing
    return files.load(path, progress)
