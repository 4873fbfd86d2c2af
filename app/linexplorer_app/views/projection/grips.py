"""The tips that can be dragged: of y, of ŷ, and of the user's own line."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt

from linexplorer.analysis.geometry import Projection
from linexplorer.arrays import Matrix, Vector
from linexplorer.theory.guess import Guess
from linexplorer_app.plot.space.camera import FLOOR_KEYS
from linexplorer_app.plot.space.handle import Handle
from linexplorer_app.state import commands
from linexplorer_app.state.workspace import Workspace

LEAST_STRETCH = 0.01  # at 0, e would lose its direction
Keys = Qt.KeyboardModifier


class Grips:
    """`to_screen` gives the pixels for each unit of the picture's three coordinates."""

    def __init__(
        self, workspace: Workspace, picture: Projection, origin: Vector, to_screen: Matrix
    ) -> None:
        self._workspace, self._picture = workspace, picture
        self._origin, self._to_screen = origin, to_screen
        self._is_across: bool | None = None

    def of_data(self) -> list[Handle]:
        return [
            self._handle("The tip of y", self._picture.y, self._move_y),
            self._handle("The tip of ŷ", self._picture.fitted, self._move_fitted),
        ]

    def of_guess(self, guess: Guess, tip: Vector) -> Handle:
        def move(offset: Vector, keys: Keys) -> None:
            commands.set_guess(self._workspace, guess.moved(self._along(offset)).coef)

        return self._handle("Your line", tip, move)

    def _handle(self, name: str, tip: Vector, move: Callable[[Vector, Keys], None]) -> Handle:
        at = self._origin + self._to_screen @ tip
        return Handle(name, at, lambda now, keys: move(now - at, keys), drop=self._drop)

    def _move_y(self, offset: Vector, keys: Keys) -> None:
        """The way it sets out decides, so that one of the two parts is seen to stay as it is."""
        up = self._to_screen @ self._picture.residual
        if self._is_across is None:
            is_along_e = abs(offset @ up) > 0.75 * math.hypot(*offset) * math.hypot(*up)
            self._is_across = bool(is_along_e and not keys & FLOOR_KEYS)
        if self._is_across:
            stretch = max(1 + float(offset @ up / (up @ up)), LEAST_STRETCH)
            commands.drag_response(self._workspace, self._along(0 * offset), stretch)
        else:
            self._move_fitted(offset, keys)

    def _move_fitted(self, offset: Vector, keys: Keys) -> None:
        commands.drag_response(self._workspace, self._along(offset), 1.0)

    def _along(self, offset: Vector) -> Vector:
        """The step within the column space that comes nearest to this one on screen."""
        span = self._picture.span
        steps = np.linalg.lstsq(self._to_screen @ span.T, offset, rcond=0.08)[0]
        return self._picture.to_model @ (steps @ span)

    def _drop(self, is_kept: bool) -> None:
        if is_kept:
            self._workspace.drop()
