"""The settings of generated data. Sliders reshape the same draw as they move."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from linexplorer.data.generator import MAX_PREDICTORS, NOISE_KINDS, SPREADS, Recipe
from linexplorer.errors import InputError
from linexplorer_app.controls.basic import (
    Choice,
    Form,
    action,
    button,
    configured,
    row,
    tool_button,
)
from linexplorer_app.controls.slider import Slider, percent, read_percent
from linexplorer_app.state import commands
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace

SIZES = [*range(1, 10), *(m * 10**k for k in range(5) for m in (10, 15, 20, 30, 50, 70)), 10**6]
WIDTHS = [*range(1, 7), 8, 10, 15, 20, 30, MAX_PREDICTORS]  # few, so that a mouse can hit each


class GeneratorPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._recipe: Recipe | None = None
        self._was_sliding = False
        self._dice = np.random.default_rng()

        def slider(
            name: str, stops: Any, change: Callable[[Recipe, float], Recipe], **more: Any
        ) -> Slider:
            def changed(value: float) -> None:
                commands.change_recipe(workspace, lambda recipe: change(recipe, value))

            return Slider(name, np.round(stops, 3).tolist(), changed, workspace, **more)

        self.sliders = {
            "n": slider(
                "Points",
                SIZES,
                lambda r, v: replace(r, n=round(v)),
                write="{:,.0f}".format,
                read=_count,
            ),
            "predictor_count": slider(
                "Predictors", WIDTHS, lambda r, v: r.with_predictors(round(v))
            ),
            "correlation": slider(
                "Correlation", np.linspace(-1, 1, 201), lambda r, v: replace(r, correlation=v)
            ),
            "noise": slider("Noise", np.linspace(0, 5, 101), lambda r, v: replace(r, noise=v)),
            "curvature": slider(
                "Curvature", np.linspace(-3, 3, 121), lambda r, v: replace(r, curvature=v)
            ),
            "outliers": slider(
                "Outliers",
                np.linspace(0, 0.3, 31),
                lambda r, v: replace(r, outliers=v),
                write=percent,
                read=read_percent,
            ),
        }
        self.spread = Choice("How x is spread", lambda text: self._set(spread=text))
        self.noise_kind = Choice("The kind of noise", lambda text: self._set(noise_kind=text))
        self.coefficients = configured(
            QLineEdit(),
            accessibleName="True coefficients",
            toolTip="The true intercept, and then the slopes",
        )
        self.coefficients.editingFinished.connect(self._typed)
        self.coefficients.returnPressed.connect(self.coefficients.clearFocus)
        self.random = action(self, "Random coefficients", self._randomise, "dice-five")
        self.new_sample = button("New sample", partial(commands.new_sample, workspace))
        self.truth = configured(
            QCheckBox("Show truth"), toolTip="The true line or plane, and the error ‖β̂ − β‖"
        )
        self.truth.clicked.connect(lambda checked: workspace.set(shows_truth=checked))

        form = Form(self, "Generator")
        form.addRow(row(self.new_sample, self.truth, stretch=0))
        form.add("True β", row(self.coefficients, tool_button(self.random), stretch=0))
        for each in self.sliders.values():
            form.addRow(each)
        form.add("Spread of x", self.spread)
        form.add("Errors", self.noise_kind)
        workspace.changed.connect(self._follow)
        workspace.refused.connect(self._show)

    def _follow(self, snapshot: Snapshot) -> None:
        self.truth.setChecked(snapshot.shows_truth)
        if (recipe := snapshot.study.document.source.recipe) != self._recipe or self._was_sliding:
            self._recipe = recipe
            self._show()
        self._was_sliding = snapshot.is_sliding

    def _show(self) -> None:
        if recipe := self._recipe:
            for name, slider in self.sliders.items():
                slider.show_value(getattr(recipe, name))
            self.sliders["correlation"].setEnabled(recipe.predictor_count > 1)
            self.spread.offer(list(SPREADS), recipe.spread)
            self.noise_kind.offer(NOISE_KINDS, recipe.noise_kind)
            self.coefficients.setText(", ".join(f"{b:.15g}" for b in recipe.coefficients))
            self.coefficients.setCursorPosition(0)

    def _set(self, **changes: Any) -> None:
        commands.change_recipe(self._workspace, lambda recipe: replace(recipe, **changes))

    def _typed(self) -> None:
        if self.coefficients.isModified():
            text = self.coefficients.text()
            self.coefficients.setModified(False)
            commands.change_recipe(
                self._workspace, lambda r: replace(r, coefficients=_numbers(text))
            )

    def _randomise(self) -> None:
        seed = int(self._dice.integers(2**31))
        commands.change_recipe(self._workspace, lambda r: r.with_random_coefficients(seed))


def _numbers(text: str) -> tuple[float, ...]:
    try:
        return tuple(map(float, re.split(r"[,;\s]+", text.replace("−", "-").strip(",; "))))
    except ValueError:
        raise InputError("Give the true intercept and then the slopes, as in 4, 5, −0.5.") from None


def _count(text: str) -> float:
    return float(re.sub(r"[,_\s]", "", text))
