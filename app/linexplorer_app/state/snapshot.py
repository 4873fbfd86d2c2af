"""All that a view may read."""

from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property

import numpy as np

from linexplorer.analysis.inference import Inference
from linexplorer.arrays import NO_ROWS, Rows, contains
from linexplorer.document.study import Study
from linexplorer.fitting.fit import Fit
from linexplorer.model.observations import Batch, Move
from linexplorer.regression import Regression
from linexplorer.theory.guess import Guess
from linexplorer.theory.notation import Lit
from linexplorer_app.theme import LIGHT, Theme

LIVE_CELLS = 20_000  # up to here, a pass over every row fits in a frame


class Tool(Enum):
    MOVE = "Move"
    ADD = "Add"
    SELECT = "Select"
    LASSO = "Lasso"


@dataclass(frozen=True, eq=False)
class Drag:
    """The selected rows on their way somewhere."""

    edit: Move
    move: Move
    """`edit`, and what computed columns make of it."""
    fit: Regression | None
    is_whole: bool = False
    """Whether it is not the selection that moves, but every row of the fit."""


@dataclass(frozen=True, eq=False)
class Snapshot:
    study: Study
    drag: Drag | None = None
    is_sliding: bool = False
    """Whether a slider is being held, so that `study` is only a preview."""
    selection: Rows = field(default_factory=NO_ROWS.copy)
    hover: int | None = None
    tool: Tool = Tool.MOVE
    is_locked: bool = False
    shows_truth: bool = False
    hides_fit: bool = False
    """Whether the user is still guessing."""
    trial: Guess | None = None
    """A line on its way, as gradient descent walks."""
    lit: Lit | None = None
    weighed: int | None = None
    """The row whose fitted value is shown as a weighted sum of all the responses."""
    theme: Theme = LIGHT
    zoom: float = 1.0
    """How much larger all is drawn, for a projector."""
    is_figure: bool = False
    """Whether it is being drawn for a file, where handles and advice have no place."""

    def tip(self, text: str) -> str:
        """Advice about the mouse or the keys, which a figure leaves out."""
        return "" if self.is_figure else text

    @property
    def fit(self) -> Regression | None:
        return self.drag.fit if self.drag else self.study.fit

    @property
    def ghost(self) -> Regression | None:
        """The fit from before the drag."""
        return self.study.fit if self.drag else None

    @property
    def held(self) -> Rows:
        """The rows that a drag moves while the others stay."""
        return self.selection if self.drag and not self.drag.is_whole else NO_ROWS

    def rows_now(self, rows: Rows) -> Batch:
        """Some rows, the held ones among them where the drag has them."""
        if len(rows) == 1 and rows[0] == self.hover:
            return self._hovered
        return self._moved(rows)

    @cached_property
    def _hovered(self) -> Batch:
        """Every plot asks for it, in every frame."""
        return self._moved(np.array([self.hover]))

    def _moved(self, rows: Rows) -> Batch:
        assert self.study.observations
        batch, drag = self.study.observations.batch(rows), self.drag
        if not (drag and (is_held := contains(self.held, rows)).any()):
            return batch
        moved = drag.move(batch).items()
        return batch.changed({k: np.where(is_held, v, batch.values[k]) for k, v in moved})

    @cached_property
    def guess(self) -> Guess | None:
        coefficients, fit = self.study.document.guess, self.fit
        return Guess.named(fit.ordinary, coefficients) if fit and coefficients else None

    @property
    def is_moving(self) -> bool:
        return self.drag is not None or self.is_sliding

    @cached_property
    def inference(self) -> Inference | None:
        fit, ghost = self.fit, self.ghost
        if fit and ghost and self.errors_lag:
            is_alike = fit.rank == ghost.rank
            return Inference(fit, ghost.inference.root if is_alike else np.eye(fit.rank) * np.nan)
        return fit.inference if fit else None

    @property
    def errors_lag(self) -> bool:
        """Whether robust standard errors, which need every row, wait for the end of the drag."""
        return bool(self.drag and self.fit and self.fit.model.se and not is_small(self.fit))


def is_small(fit: Fit) -> bool:
    return fit.n * (len(fit.design.columns) + 1) <= LIVE_CELLS
