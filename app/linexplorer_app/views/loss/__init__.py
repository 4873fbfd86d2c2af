"""The residual sum of squares over two coefficients, with the user's line as a point on it."""

from collections import deque
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from linexplorer.arrays import Vector
from linexplorer.theory.loss import Recoding
from linexplorer.theory.loss.surface import AS_GIVEN, UNSQUARABLE, can_square
from linexplorer_app.controls.basic import menu_button, row, tool_button
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.plot_view import Caption, PlotView
from linexplorer_app.state import commands
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.view import Obstacle
from linexplorer_app.views.loss import captions
from linexplorer_app.views.loss.bowl import Bowl
from linexplorer_app.views.loss.contours import Contours
from linexplorer_app.views.loss.panel import LossPanel, Overlays
from linexplorer_app.views.loss.parabola import Parabola
from linexplorer_app.views.loss.scene import Scene
from linexplorer_app.views.loss.walk import Walk

ROOMY = 540  # pixels
MOST_TRIES = 8


class Loss(PlotView):
    name, title = "loss", "Loss"
    caption_lines, footer_lines = 2, 1
    gives_the_fit_away = False

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.first, self.second = (
            self.choice(f"The coefficient on the {side} axis") for side in ("first", "second")
        )
        self.bowl = self.switch("3D", tip="Show the loss as a bowl")
        self.gradient = self.switch("Gradient", True)
        self.axes = self.switch("Axes of the Hessian", True)
        self.ellipse = self.switch("Joint confidence ellipse", True)
        self.even = self.switch("Equal scales")
        self.centre = self.switch(
            "Centre", tip="Subtract each column’s mean; it needs an intercept"
        )
        self.scale = self.switch("Scale", tip="Give the columns equal lengths")
        self.orthogonalise = self.switch(
            "Orthogonalise", tip="Take from each column its projection on the earlier ones"
        )
        self.walk = Walk(self)
        self.descent = self.walk.is_shown
        shown = [self.gradient, self.axes, self.ellipse, self.descent, None, self.even]
        self.controls[:0] = [
            self.first,
            self.second,
            tool_button(self.bowl),
            menu_button("Show", shown),
        ]
        self._recodings = list(map(tool_button, (self.centre, self.scale, self.orthogonalise)))
        self._lines = QBoxLayout(QBoxLayout.Direction.LeftToRight, holder := QWidget())
        self._lines.setContentsMargins(0, 0, 0, 0)
        self._lines.setSpacing(2)
        self._lines.addLayout(recodings := row(*self._recodings))
        recodings.addStretch()
        self._lines.addLayout(row(self.walk.button, self.walk.slider, stretch=1), 1)
        self.strip(holder, stretch=0)
        keys = "first second bowl gradient axes ellipse even centre scale orthogonalise descent"
        self.remembered = {key: getattr(self, key) for key in keys.split()}
        set_line = partial(commands.set_guess, workspace)
        self._contours, self._bowl = Contours(set_line), Bowl(set_line)
        self._parabola = Parabola(set_line)
        self.panel: LossPanel = self._contours
        self._tried: deque[Vector] = deque(maxlen=MOST_TRIES)
        self._tried_on: object = None
        self._is_paired = False
        """Whether the pair of coefficients was chosen, and not just offered."""
        for choice in (self.first, self.second):
            choice.hide()  # until there is something to choose
            choice.setMaximumWidth(120)
            choice.activated.connect(self._keep_pair)

    def find_obstacle(self, snapshot: Snapshot) -> Obstacle | None:
        if not (fit := snapshot.fit):
            return super().find_obstacle(snapshot)
        if not len(fit.coef):
            return self.lack_of_predictors("The model has no coefficient to vary.")
        if not can_square(fit.ordinary):
            return Obstacle(UNSQUARABLE)
        if snapshot.hides_fit and not snapshot.guess:
            reveal = partial(self.workspace.set, hides_fit=False)
            return Obstacle("Draw a line of your own to see it here.", "Reveal the fit", reveal)
        return None

    def panels(self, snapshot: Snapshot) -> Sequence[Panel]:
        scene = Scene(snapshot, self._recoding(snapshot), self._shown(snapshot))
        self.walk.follow(scene)
        is_pair = len(scene.point) == 2
        self.bowl.setEnabled(is_pair and not scene.is_blind)
        is_solid = self.bowl.isEnabled() and self.bowl.isChecked()
        self.panel = self._bowl if is_solid else self._contours if is_pair else self._parabola
        self.panel.scene, self.panel.is_held = scene, self.handling.gesture is not None
        is_about_the_point = bool(snapshot.guess) or scene.estimate is None
        self.panel.overlays = Overlays(
            self.gradient.isChecked() and is_about_the_point and not scene.is_blind,
            self.axes.isChecked(),
            self.ellipse.isChecked(),
            self.even.isChecked() or any(scene.recoding),
            self.walk.descent,
            self.walk.steps,
            self._tries(scene),
        )
        return [self.panel]

    def caption(self) -> Caption:
        scene, overlays, theme = self.panel.scene, self.panel.overlays, self.snapshot.theme
        below = Words(captions.what_to_see(scene), theme.muted)
        if descent := overlays.descent:
            progress = captions.progress(descent, overlays.steps, self.walk.is_playing)
            below = Words(progress, theme.problem if descent.diverges else theme.muted)
        return [captions.numbers(scene, overlays), [below]]

    def footer(self) -> Caption:
        return [captions.small_print(self.panel.scene, self.panel.overlays, self.panel.stretch)]

    def describe(self) -> str:
        *floor, _ = (ruler.title for ruler in self.panel.scene.rulers)
        return f"The residual sum of squares over {' and '.join(floor)}; {super().describe()}"

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow view the slider gets a line of its own."""
        way, is_roomy = QBoxLayout.Direction, self.width() >= ROOMY * self.snapshot.zoom**0.5
        self._lines.setDirection(way.LeftToRight if is_roomy else way.TopToBottom)

    def rest(self) -> None:
        super().rest()
        self.walk.stop()

    def settings(self) -> dict[str, Any]:
        settings = super().settings() | {"step": self.walk.share}
        return {
            k: v for k, v in settings.items() if self._is_paired or k not in ("first", "second")
        }

    def restore(self, settings: Mapping[str, Any]) -> None:
        super().restore(settings)
        self._is_paired = "first" in settings or "second" in settings
        if isinstance(share := settings.get("step"), int | float) and np.isfinite(share):
            self.walk.set_share(share)

    def _keep_pair(self) -> None:
        self._is_paired = True
        self.redraw()

    def _shown(self, snapshot: Snapshot) -> list[int]:
        """Unless the user has chosen, two slopes where there are two."""
        assert snapshot.fit
        names = [column.label for column in snapshot.fit.design.columns]
        has_choice = len(names) > 2
        left = [*range(has_choice and snapshot.fit.model.intercept, len(names)), 0]
        shown = []
        for choice in (self.first, self.second)[: len(names)]:
            wanted = choice.currentText() if self._is_paired and has_choice else None
            shown.append(next((j for j in left if names[j] == wanted), left[0]))
            choice.offer([names[j] for j in sorted(set(left))], names[shown[-1]])
            left = [j for j in left if j != shown[-1]]
        for choice in (self.first, self.second):
            choice.setVisible(has_choice)
        return shown

    def _recoding(self, snapshot: Snapshot) -> Recoding:
        """A penalty is on standardised columns, so only in those is its ball round."""
        model = snapshot.study.document.model
        is_free = not (snapshot.hides_fit or model.method.is_penalised)
        switches = self.centre, self.scale, self.orthogonalise
        for switch in switches:
            switch.setEnabled(is_free and (model.intercept or switch is not self.centre))
        for button in self._recodings:
            button.setVisible(not model.method.is_penalised)
        if is_free:
            return Recoding(*(switch.isEnabled() and switch.isChecked() for switch in switches))
        return AS_GIVEN if snapshot.hides_fit else Recoding(model.intercept, scaled=True)

    def _tries(self, scene: Scene) -> list[tuple[Vector, float]]:
        """Where the user's line has come to rest since the fit was hidden."""
        if (subject := (scene.subject, scene.fit.terms)) != self._tried_on:
            self._tried_on = subject
            self._tried.clear()
        if not (scene.is_blind and (guess := scene.snapshot.guess)):
            return []
        earlier = [coef for coef in self._tried if not np.array_equal(coef, guess.coef)]
        if len(earlier) == len(self._tried) and not scene.snapshot.is_moving:
            self._tried.append(guess.coef)
        return [(coef[scene.section.shown], scene.loss.rss(coef)) for coef in earlier]
