"""How long computations report progress, and how they are stopped."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Called between batches with the share that is done. It may raise to stop the work."""


def unwatched(share: float) -> None:
    """The `Progress` of work that nobody follows."""


class Cancelled(Exception):
    """What a `Progress` raises to stop the work."""
