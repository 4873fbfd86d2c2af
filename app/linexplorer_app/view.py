"""What every view is: a name, a title, `draw`, and a sentence for when it cannot apply."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedLayout, QVBoxLayout, QWidget

from linexplorer.errors import AmbiguousInput
from linexplorer.model.building import Shape, with_shape
from linexplorer.model.method import Method
from linexplorer_app.controls.basic import Choice, button, label, menu_text
from linexplorer_app.controls.faults import reported
from linexplorer_app.state import commands
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace


@dataclass(frozen=True)
class Obstacle:
    sentence: str
    remedy: str = ""
    apply: Callable[[], object] = lambda: None


class View(QWidget):
    obstructed = Signal()
    name: ClassVar[str]
    title: ClassVar[str]
    needs_least_squares: ClassVar[bool] = False
    gives_the_fit_away: ClassVar[bool] = True
    """If so, it waits while the fit is hidden."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setObjectName("view")
        self.setAccessibleName(self.title)
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.workspace, self.snapshot = workspace, workspace.snapshot
        self.controls: list[QWidget] = []
        """They go in its title bar."""
        self.remembered: dict[str, QAction | Choice] = {}
        """The switches and choices that are saved with a document, by their key there."""
        self.obstacle: Obstacle | None = None
        self.content = QWidget()
        self._is_drawn = self._has_given_up = False
        self._pose: Mapping[str, Any] = {}
        self._sentence = label(role="sentence", wrap=True)
        self._sentence.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._remedy = button("", lambda: self.obstacle and self.obstacle.apply())
        notice = QVBoxLayout(page := QWidget())
        notice.addStretch()
        notice.addWidget(self._sentence)
        notice.addWidget(self._remedy, alignment=Qt.AlignmentFlag.AlignHCenter)
        notice.addStretch()
        self._faces = QStackedLayout(self)
        self._faces.addWidget(self.content)
        self._faces.addWidget(page)
        workspace.changed.connect(self._follow)

    def draw(self, snapshot: Snapshot) -> None:
        """Never writes. It is only called while the view is on screen and has no obstacle."""
        raise NotImplementedError

    def find_obstacle(self, snapshot: Snapshot) -> Obstacle | None:
        if isinstance(snapshot.study.problem, AmbiguousInput):
            return Obstacle("Answer the question above to see the fit.")
        return None if snapshot.fit else Obstacle(str(snapshot.study.problem))

    def describe(self) -> str:
        """What is on screen, in words for a screen reader. It is called after `draw`."""
        return ""

    def readings(self) -> Mapping[str, float]:
        """Numbers on screen that a lesson can quote or test, besides those in `settings`."""
        return {}

    def take_focus(self) -> None:
        """Itself if it takes keys, and otherwise its first control that does."""
        takers = (
            w
            for w in [self, *self.findChildren(QWidget)]
            if w.focusPolicy() & Qt.FocusPolicy.TabFocus
        )
        next((w for w in takers if w.isVisible()), self).setFocus(Qt.FocusReason.TabFocusReason)

    def rest(self) -> None:
        """Lets go of what is only needed while drawing."""

    def choice(self, name: str) -> Choice:
        """A drop-down that needs nothing but a redraw."""
        return Choice(name, lambda _: self.redraw())

    def redraw(self) -> None:
        """For when one of the view's own settings has changed."""
        self._is_drawn = False
        self._follow(self.workspace.snapshot)

    @contextmanager
    def posed(self, **changes: Any) -> Iterator[None]:
        """Drawn as if the snapshot had these changes, while the screen keeps what it had."""
        self._pose = changes
        self.setUpdatesEnabled(False)
        try:
            self.redraw()
            yield
        finally:
            self._pose = {}
            self.setUpdatesEnabled(True)
            self.redraw()

    def settings(self) -> dict[str, Any]:
        """As JSON values."""
        controls = self.remembered.items()
        return {k: c.currentText() if isinstance(c, Choice) else c.isChecked() for k, c in controls}

    def restore(self, settings: Mapping[str, Any]) -> None:
        for key, control in self.remembered.items():
            if key in settings and isinstance(control, Choice):
                control.offer(control.options, str(settings[key]))
            elif key in settings and isinstance(control, QAction):
                control.setChecked(bool(settings[key]))

    def position_of(self, row: int) -> QPoint:
        """Where in this widget the table's row is drawn, counting from 0."""
        raise LookupError(f"The {self.name} view draws no point for row {row}.")

    def lack_of_predictors(self, sentence: str, numeric: bool = False) -> Obstacle:
        """An obstacle whose remedy adds the next unused column, or generates one."""
        study, workspace = self.snapshot.study, self.workspace
        table, recipe = study.table, study.document.source.recipe
        for name in table.measurements:
            column = table.column(name)
            is_usable = column.is_numeric or (not numeric and len(column.levels) <= 20)
            if is_usable and name not in study.document.model.inputs:
                add = partial(with_shape, name=name, shape=Shape())
                return Obstacle(
                    sentence, f"Add {name[:30]}", partial(commands.change_formula, workspace, add)
                )
        if recipe:
            more = recipe.predictor_count + 1
            return Obstacle(
                sentence,
                "Generate another predictor",
                lambda: commands.change_recipe(workspace, lambda r: r.with_predictors(more)),
            )
        return Obstacle(f"{sentence} This data has no further column; try Samples or Generate.")

    def sizeHint(self) -> QSize:
        return QSize(480, 360)

    def minimumSizeHint(self) -> QSize:
        return QSize(150, 110)

    def give_up(self) -> None:
        """After an unexpected error. It tries again when asked, or for the next document."""
        self._has_given_up = True
        self._face(Obstacle("An unexpected error stopped this view.", "Try again", self.redraw))

    def showEvent(self, event: QShowEvent) -> None:
        self.redraw()

    def hideEvent(self, event: QHideEvent) -> None:
        with reported():
            self.rest()

    def _follow(self, snapshot: Snapshot) -> None:
        if not self.isVisible() or (self._is_drawn and not self._is_news(snapshot)):
            return
        self.snapshot = snapshot = replace(snapshot, **self._pose) if self._pose else snapshot
        self._is_drawn, self._has_given_up = True, False
        with reported(self.give_up):
            self._face(self._common_obstacle(snapshot) or self.find_obstacle(snapshot))
            if not self.obstacle:
                self.draw(snapshot)
                if not snapshot.is_moving:
                    self.setAccessibleDescription(self.describe())

    def _is_news(self, snapshot: Snapshot) -> bool:
        if self._has_given_up:
            return snapshot.study is not self.snapshot.study and not snapshot.is_moving
        return snapshot is not self.snapshot

    def _face(self, obstacle: Obstacle | None) -> None:
        self.obstacle = obstacle
        self._faces.setCurrentIndex(int(obstacle is not None))
        if obstacle:
            self._sentence.setText(obstacle.sentence)
            self._remedy.setText(menu_text(obstacle.remedy))
            self._remedy.setVisible(bool(obstacle.remedy))
            self.setAccessibleDescription(obstacle.sentence)
            self.obstructed.emit()
            self.rest()

    def _common_obstacle(self, snapshot: Snapshot) -> Obstacle | None:
        workspace, model = self.workspace, snapshot.study.document.model
        if snapshot.hides_fit and self.gives_the_fit_away:
            reveal = partial(workspace.set, hides_fit=False)
            return Obstacle("The fit is hidden while you guess.", "Reveal the fit", reveal)
        if self.needs_least_squares and not model.method.is_least_squares:
            return Obstacle(
                "This view only holds for least squares.",
                "Use least squares",
                partial(commands.change_model, workspace, lambda m: replace(m, method=Method())),
            )
        return None
