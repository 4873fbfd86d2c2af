"""The band above the views that holds a scene's words, its task, and the way on."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QVBoxLayout

from linexplorer.errors import InputError
from linexplorer.lessons.quantities import Situation, filled, is_met
from linexplorer_app.controls.basic import label, reason_of, row, tool_button
from linexplorer_app.controls.prose import Prose
from linexplorer_app.state.course import Course
from linexplorer_app.state.snapshot import Snapshot, is_small
from linexplorer_app.state.workspace import Workspace

PAUSE = 120  # milliseconds from one update of the numbers to the next
MOST_OF_THE_WINDOW = 0.36


class LessonBand(QFrame):
    def __init__(
        self,
        workspace: Workspace,
        course: Course,
        situation: Callable[[], Situation],
        buttons: Sequence[QAction],
    ) -> None:
        super().__init__()
        self.hide()
        self.setObjectName("lesson")
        self._workspace, self._course, self._situation = workspace, course, situation
        self.title, self.place, self.mark = label(role="title"), label(role="aside"), label()
        self.place.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.title.setMinimumWidth(1)
        self.text, self.task = Prose(), Prose()
        self.text.setAccessibleName("The scene's text")
        self.task.setAccessibleName("The scene's task")
        column = QVBoxLayout(self)
        column.setContentsMargins(14, 5, 6, 7)
        column.setSpacing(3)
        self.buttons = {each: tool_button(each) for each in buttons}
        column.addLayout(row(self.title, self.place, *self.buttons.values(), stretch=1))
        column.addWidget(self.text)
        column.addLayout(line := row(self.mark, self.task, stretch=1))
        line.setAlignment(self.mark, Qt.AlignmentFlag.AlignTop)
        self._pause = QTimer(self, singleShot=True, interval=PAUSE)
        self._pause.timeout.connect(self.refresh)
        workspace.changed.connect(self._follow)
        course.changed.connect(self._begin)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._fit_height()

    def _begin(self) -> None:
        course = self._course
        self.setVisible(course.scene is not None)
        if course.lesson and course.scene:
            self.title.setText(course.scene.title or f"Scene {course.place + 1}")
            self.place.setText(f"  {course.place + 1} of {course.count}  ·  {course.lesson.title}")
            self.refresh()

    def _follow(self, snapshot: Snapshot) -> None:
        if self._course.scene and not self._pause.isActive():
            self._pause.start()

    def refresh(self) -> None:
        snapshot, course = self._workspace.snapshot, self._course
        is_too_slow = snapshot.is_moving and snapshot.fit and not is_small(snapshot.fit)
        if not (scene := course.scene) or is_too_slow:
            return
        situation, theme, task = self._situation(), snapshot.theme, scene.task
        try:
            course.is_done |= bool(scene.goal) and is_met(scene.goal, situation)
        except InputError as error:
            task += f" (Its goal cannot be checked. {reason_of(error)})"
        size = round(14 * (1 + 0.6 * (snapshot.zoom - 1)))
        self.text.present(filled(scene.text, situation), size, theme.ink)
        self.task.present(filled(task, situation), size, theme.ink)
        self.mark.setText("✓ Done" if course.is_done else "Your turn")
        colour = theme.truth if course.is_done else theme.guess
        for widget, style in ((self.title, ""), (self.mark, f"color: {colour};")):
            if (style := f"font-size: {size}px; font-weight: 600; {style}") != widget.styleSheet():
                widget.setStyleSheet(style)
        self.mark.setFixedWidth(5 * size)
        self.text.setVisible(bool(scene.text))
        self.mark.setVisible(bool(task))
        self.task.setVisible(bool(task))
        if not snapshot.is_moving:  # or the views would shift under the mouse
            self._fit_height()

    def _fit_height(self) -> None:
        width, most = self.width() - 20, round(MOST_OF_THE_WINDOW * self.window().height())
        self.text.setFixedHeight(min(self.text.height_at(width), most))
        self.task.setFixedHeight(min(self.task.height_at(width - self.mark.width() - 6), most // 2))
