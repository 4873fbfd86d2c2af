"""Writes a lesson: its scenes in order, and the words and the goal of each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from PySide6.QtCore import QModelIndex, QPoint, QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from linexplorer.errors import InputError
from linexplorer.lessons.lesson import Lesson, Scene
from linexplorer.lessons.quantities import QUANTITIES, Situation, faults_in, is_met, value_of
from linexplorer_app.controls.basic import (
    action,
    button,
    configured,
    label,
    menu_button,
    reason_of,
    row,
)
from linexplorer_app.state.course import Course

TEXT_HINT = "Markdown, with $x^2$ for mathematics and {{slope}} for a number from the fit"
FIRST_STEP = "Set up the data, the model and the views in the window, and add that as a scene."
DISCLOSURE = "The file holds each scene’s whole table, even what you deleted or filtered out."
UNKEPT = "The data or the model has changed. To keep that, add a scene or update this one."


class LessonEditor(QDialog):
    """Every change shows in the window at once. `go_to` puts a scene on screen."""

    def __init__(
        self,
        parent: QWidget,
        course: Course,
        situation: Callable[[], Situation],
        go_to: Callable[[int], None],
        commands: Sequence[QAction],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Edit the lesson")
        self.resize(740, 390)
        corner = parent.mapToGlobal(parent.rect().bottomRight())  # clear of the scene's words
        self.move(corner - self.rect().bottomRight() - QPoint(16, 60))
        self._course, self._situation, self._go_to = course, situation, go_to
        self.name = self._field("The lesson's title", "")
        self.name.textEdited.connect(lambda title: self._change(replace(self._lesson, title=title)))
        self.scenes = configured(
            QListWidget(), accessibleName="Scenes", accessibleDescription="Drag to reorder"
        )
        self.scenes.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.scenes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scenes.currentRowChanged.connect(go_to, Qt.ConnectionType.QueuedConnection)
        self.scenes.model().rowsMoved.connect(self._dragged)
        self.fields = {
            "title": self._field("The scene's title", ""),
            "task": self._field("Task", "Drag one point until the slope is negative."),
            "goal": self._field("The condition under which the task is done", "slope < 0"),
        }
        for key, field in self.fields.items():
            field.textEdited.connect(partial(self._write, key))
        self.text = configured(QPlainTextEdit(), accessibleName="Text", tabChangesFocus=True)
        self.text.setPlaceholderText(TEXT_HINT)
        self.text.textChanged.connect(lambda: self._write("text", self.text.toPlainText()))
        self.verdict = label(role="aside", wrap=True)
        self.verdict.setMinimumHeight(32)
        self.numbers = menu_button("Insert a number", self._quantities(self._insert_number))
        self.goals = menu_button("Choose", self._quantities(self._add_condition))
        self.up = button("Up", partial(self._move, -1))
        self.down = button("Down", partial(self._move, 1))
        self.remove = button("Remove", self._remove)
        self.put_back = button("Put back", self._put_back)
        self.commands = {each: button(each.iconText(), each.trigger) for each in commands}
        for command, each in self.commands.items():
            each.setToolTip(command.toolTip())
        self.addActions(commands)
        self.put_back.setToolTip("Bring back the scene that was last removed or updated")
        self._watch = QTimer(self, interval=400)  # the window stays live beside it
        self._watch.timeout.connect(self._advise)
        self._advised: object = None
        self._lay_out()
        course.changed.connect(self._show)
        self._show()

    def begin_writing(self) -> None:
        scene = self._course.scene
        first = self.text if scene and scene.title else self.fields["title"]
        (first if scene else self.name).setFocus()
        if not scene:
            self.name.selectAll()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._watch.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._watch.stop()

    @property
    def _lesson(self) -> Lesson:
        return self._course.lesson or Lesson()

    def _field(self, name: str, example: str) -> QLineEdit:
        return configured(QLineEdit(placeholderText=example), accessibleName=name, toolTip=name)

    def _quantities(self, use: Callable[[str], None]) -> list[QAction]:
        return [action(self, each.meaning, partial(use, name)) for name, each in QUANTITIES.items()]

    def _lay_out(self) -> None:
        left = QVBoxLayout(order := QWidget(maximumWidth=270))
        left.setContentsMargins(0, 0, 0, 0)
        left.addWidget(self.scenes)
        left.addLayout(row(self.up, self.down, self.remove, self.put_back))
        form = QFormLayout(scene := QWidget())
        form.setContentsMargins(6, 0, 0, 0)
        form.addRow("Title", self.fields["title"])
        form.addRow("Text", self.text)
        form.addRow("", row(self.numbers, label(), stretch=1))
        form.addRow("Task", self.fields["task"])
        form.addRow("Done when", row(self.fields["goal"], self.goals, stretch=0))
        self._scene_form, middle = scene, QHBoxLayout()
        middle.addWidget(order)
        middle.addWidget(scene, 1)
        column = QVBoxLayout(self)
        column.addLayout(row(label("Lesson"), self.name, stretch=1))
        column.addLayout(middle, 1)
        column.addWidget(self.verdict)
        column.addWidget(label(DISCLOSURE, role="aside", wrap=True))
        *before, last = self.commands.values()
        buttons = [*before, label(), last, button("Close", self.close)]
        column.addLayout(row(*buttons, stretch=len(before)))

    def _show(self) -> None:
        course, lesson, scene = self._course, self._lesson, self._course.scene
        titles = [f"{k}. {each.title or 'Untitled'}" for k, each in enumerate(lesson.scenes, 1)]
        with QSignalBlocker(self.scenes), QSignalBlocker(self.text):
            if len(titles) != self.scenes.count():
                self.scenes.clear()
                self.scenes.addItems(titles)
            for place, title in enumerate(titles):  # in place, since one may be being dragged
                self.scenes.item(place).setText(title)
            self.scenes.setCurrentRow(course.place)
            if self.text.toPlainText() != (text := scene.text if scene else ""):
                self.text.setPlainText(text)
        texts = {field: getattr(scene, key, "") for key, field in self.fields.items()}
        for field, text in (texts | {self.name: lesson.title}).items():
            if field.text() != text:
                field.setText(text)
        self._scene_form.setEnabled(scene is not None)
        self.up.setEnabled(course.place > 0)
        self.down.setEnabled(course.place + 1 < course.count)
        self.remove.setEnabled(scene is not None)
        self.put_back.setEnabled(bool(course.discarded))
        for command, each in self.commands.items():
            each.setEnabled(command.isEnabled())
        self._advise()

    def _advise(self) -> None:
        scene, now = self._course.scene, self._situation()
        if self._advised != (subject := (scene, now.study, now.fit, repr(now.others))):
            self._advised = subject
            self.verdict.setText(" ".join(_advice(scene, now)) if scene else FIRST_STEP)

    def _change(self, lesson: Lesson, place: int | None = None) -> None:
        self._course.set(lesson, self._course.place if place is None else place)

    def _write(self, key: str, text: str) -> None:
        if scene := self._course.scene:
            place = self._course.place
            self._change(self._lesson.replacing(place, place + 1, replace(scene, **{key: text})))  # type: ignore[arg-type]

    def _insert_number(self, name: str) -> None:
        self.text.insertPlainText("{{" + name + "}}")
        self.text.setFocus()

    def _add_condition(self, name: str) -> None:
        """With the present value in it, ready to be typed over."""
        field, now = self.fields["goal"], value_of(name, self._situation())
        bound = f"{now:.3g}" if now == now else "0"
        self._write("goal", " & ".join(filter(None, [field.text(), f"{name} < {bound}"])))
        field.setFocus()
        field.setSelection(len(field.text()) - len(bound), len(bound))

    def _move(self, step: int) -> None:
        place = self._course.place
        self._change(self._lesson.moving(place, place + step), place + step)

    def _dragged(self, _: QModelIndex, place: int, last: int, __: QModelIndex, before: int) -> None:
        lesson, shown = self._lesson.moving(place, before - (before > place)), self._course.scene
        self._change(lesson, lesson.scenes.index(shown) if shown else 0)

    def _remove(self) -> None:
        self._course.discard()
        self._go_to(self._course.place)

    def _put_back(self) -> None:
        self._course.put_back()
        self._go_to(self._course.place)


def _advice(scene: Scene, now: Situation) -> Iterator[str]:
    for expression, error in islice(faults_in(f"{scene.text} {scene.task}", now), 1):
        yield f"In {expression}: {reason_of(error)}"
    if scene.goal:
        try:
            yield (
                "The goal holds now." if is_met(scene.goal, now) else "The goal does not hold yet."
            )
        except InputError as error:
            yield f"In the goal: {reason_of(error)}"
        if not scene.task:
            yield "Write a task, or nobody will see it."
    if now.study.document is not scene.document:
        yield UNKEPT
