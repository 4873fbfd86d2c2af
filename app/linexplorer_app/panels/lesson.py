"""The band above the views that holds a scene's words, its task, and the way on."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QSizePolicy, QVBoxLayout

from linexplorer.errors import InputError
from linexplorer.lessons.quantities import Situation, filled, is_met
from linexplorer_app.controls.basic import configured, label, reason_of, row, tool_button
from linexplorer_app.controls.prose import Prose
from linexplorer_app.state.course import Course
from linexplorer_app.state.snapshot import Snapshot, is_small
from linexplorer_app.state.workspace import Workspace

PAUSE = 120  # milliseconds from one look at the numbers to the next
MOST_OF_THE_WINDOW, TASK_SHARE = 0.36, 0.3
MARGIN, GAP, PADDING = 14, 18, 12
STYLE = """
#lesson {{ background: {theme.chrome}; border: none; border-bottom: 1px solid {theme.rule}; }}
#prose {{ background: transparent; }}
#title {{ font-size: {title}px; }}
#task {{ background: {theme.paper}; border-left: 3px solid {colour}; }}
#mark {{ font-size: {small}px; font-weight: 600; color: {colour}; }}
#aside, QToolButton {{ font-size: {small}px; }}
#lesson #onward {{
  background: {theme.data}; color: {theme.paper}; font-weight: 600; padding: 3px 14px;
}}
#lesson #onward:hover, #lesson #onward:focus {{ border-color: {theme.ink}; }}
"""


def _type_size(snapshot: Snapshot) -> int:
    return round(15 * (1 + 0.45 * (snapshot.zoom - 1)))


class _Elided(QLabel):
    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


class LessonBand(QFrame):
    def __init__(
        self,
        workspace: Workspace,
        course: Course,
        situation: Callable[[], Situation],
        tools: Sequence[QAction],
        onward: Sequence[QAction],
    ) -> None:
        """Of the ways `onward`, it shows the first that is enabled."""
        super().__init__()
        self.hide()
        self.setObjectName("lesson")
        self._workspace, self._course, self._situation = workspace, course, situation
        self.title, self.mark = label(role="title"), label(role="mark")
        self.place = configured(_Elided(textFormat=Qt.TextFormat.PlainText), objectName="aside")
        self.place.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.title.setMinimumWidth(1)
        self.text = configured(Prose(), accessibleName="The scene's text")
        self.task = configured(Prose(), accessibleName="The scene's task")
        self._card = configured(QFrame(), objectName="task")
        self._onward = [configured(tool_button(each), objectName="onward") for each in onward]
        self._lay_out(tools)
        self._written: object = None
        self._ahead = ""
        self._watch = QTimer(self, singleShot=True)  # views' switches and results send no signal
        self._watch.timeout.connect(self._keep_up)
        course.changed.connect(self._begin)

    def refresh(self) -> bool:
        """Brings the numbers and the task up to date. False while formulas are yet to be set."""
        snapshot, course = self._workspace.snapshot, self._course
        is_too_slow = snapshot.is_moving and snapshot.fit and not is_small(snapshot.fit)
        if not (scene := course.scene) or is_too_slow or self._workspace.worker.is_busy:
            return True
        situation = self._situation()
        if self._written == (now := (scene, snapshot, repr(situation.others))):
            self._look_ahead(snapshot)
            return True
        task, is_done = scene.task, course.is_done
        try:
            is_done |= bool(scene.goal) and is_met(scene.goal, situation)
        except InputError as error:
            task += f" (Its goal cannot be checked. {reason_of(error)})"
        if not snapshot.is_moving:  # to sweep past the answer is not to find it
            course.is_done = is_done
        self._dress(snapshot, is_done)
        size, ink = _type_size(snapshot), snapshot.theme.ink
        is_whole = self.text.present(filled(scene.text, situation), size, ink)
        is_whole &= self.task.present(filled(task, situation), size, ink)
        self._card.setVisible(bool(task))
        self.text.setVisible(bool(scene.text or task))
        if not snapshot.is_moving:  # or the views would shift under the mouse
            self._fit_height()
        self._written = now if is_whole else None
        return is_whole

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._fit_height()

    def _lay_out(self, tools: Sequence[QAction]) -> None:
        card = QVBoxLayout(self._card)
        card.setSpacing(0)
        card.setContentsMargins(PADDING - 3, 4, PADDING, 2)
        card.addWidget(self.mark)
        card.addWidget(self.task)
        words = QHBoxLayout()
        words.setSpacing(GAP)
        words.addWidget(self.text, 1, Qt.AlignmentFlag.AlignTop)
        words.addWidget(self._card, 0, Qt.AlignmentFlag.AlignTop)
        column = QVBoxLayout(self)
        column.setSpacing(4)
        column.setContentsMargins(MARGIN, 6, MARGIN, 8)
        buttons = [*map(tool_button, tools), *self._onward]
        column.addLayout(row(self.title, self.place, *buttons, stretch=1))
        column.addLayout(words)

    def _begin(self) -> None:
        course, self._written = self._course, None
        self.setVisible(course.scene is not None)
        if not (course.lesson and course.scene):
            self._watch.stop()
            return
        place = f"{course.place + 1} of {course.count}"
        end = "  ·  The end" * (course.place + 1 == course.count > 1)
        self.title.setText(course.scene.title[:200] or f"Scene {course.place + 1}")
        self.place.setText(f"  {place}{end}  ·  {course.lesson.title[:200]}")
        following = course.lesson.scenes[course.place + 1 :][:1]
        self._ahead = "".join(f"{scene.text}\n\n{scene.task}" for scene in following)
        way = next((b for b in self._onward if b.defaultAction().isEnabled()), None)
        for button in self._onward:
            button.setVisible(button is way)
        self._keep_up()

    def _keep_up(self) -> None:
        self._watch.start(PAUSE if self.refresh() else 0)

    def _look_ahead(self, snapshot: Snapshot) -> None:
        """Idle time sets the next scene's formulas, so that stepping to it is quick."""
        if (
            self._ahead
            and not snapshot.is_moving
            and Prose.prepare(self._ahead, _type_size(snapshot))
        ):
            self._ahead = ""

    def _dress(self, snapshot: Snapshot, is_done: bool) -> None:
        theme, size = snapshot.theme, _type_size(snapshot)
        colour = theme.truth if is_done else theme.guess
        style = STYLE.format(theme=theme, colour=colour, title=size + 2, small=round(0.82 * size))
        if style != self.styleSheet():
            self.setStyleSheet(style)
        self.mark.setText("✓ Done" if is_done else "Your turn")

    def _fit_height(self) -> None:
        width, most = self.width() - 2 * MARGIN, round(MOST_OF_THE_WINDOW * self.window().height())
        card = round(TASK_SHARE * width)
        self._card.setFixedWidth(card)
        self.task.fit(card - 2 * PADDING, most)
        self.text.fit(width - (card + GAP) * self._card.isVisibleTo(self), most)
