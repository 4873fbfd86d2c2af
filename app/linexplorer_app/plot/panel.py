"""One plot: a frame and what is drawn in it. A view shows one or several."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF

from linexplorer.arrays import NO_ROWS, Mask, Rows, Vector
from linexplorer.model.observations import Move
from linexplorer_app.plot.drawing.sketch import Sketch
from linexplorer_app.plot.space.frame import Frame
from linexplorer_app.plot.space.handle import Handle
from linexplorer_app.state.snapshot import Snapshot


class Panel(ABC):
    """By itself it has no points, and can only be looked around in."""

    frame: Frame
    snapshot: Snapshot
    room = QRectF()
    share: tuple[float, float, float, float] | None = None
    """Its left, top, right and bottom in its view, as shares or, above 1, as pixels."""
    pointer: Vector | None = None
    """Where the mouse is, while it is over this panel."""
    active_handle: str | None = None
    """The name of the handle that is pointed at, held, or reached by keyboard."""
    has_points = False
    is_opaque = False
    """Whether it paints all of its room, so that no paper is needed under it."""
    is_navigating = False
    is_pointed_at = False
    is_dragged_in = False
    """Whether the drag in progress began here."""

    @abstractmethod
    def show(self, snapshot: Snapshot) -> None: ...

    @abstractmethod
    def arrange(self) -> None:
        """Fits the frame into `room`. It is cheap when nothing has changed."""

    @abstractmethod
    def paint(self, sketch: Sketch) -> None: ...

    @abstractmethod
    def fit_to_data(self) -> None: ...

    def rest(self) -> None:  # noqa: B027
        """Lets go of what is only needed on screen."""

    def catch_up(self) -> None:  # noqa: B027
        """Goes on a little with what was too slow to finish at once."""

    @property
    def is_complete(self) -> bool:
        """Whether the last `paint` drew all that there is."""
        return True

    @property
    def is_steady(self) -> bool:
        """Whether its margins must keep still, lest the plot slide under the mouse."""
        return self.snapshot.is_moving or self.is_navigating

    def handles(self) -> Sequence[Handle]:
        return ()

    def pointed(self) -> None:  # noqa: B027
        """Called when `pointer` has changed, outside a drag."""

    def position_of(self, row: int) -> Vector | None:
        return None

    def row_at(self, at: Vector, insist: bool) -> int | None:
        return None

    def rows_where(self, test: Callable[[NDArray[np.floating]], Mask]) -> Rows:
        return NO_ROWS

    def move(self, shift: Vector) -> Move | None:
        """What it means for the data to shift points in this plot; None if they cannot move."""
        return None

    def new_row(self, at: Vector) -> Mapping[str, float] | None:
        return None
