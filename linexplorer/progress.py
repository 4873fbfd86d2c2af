"""How long computations report progress, and how they are stopped."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Called between batches with the share that is done. It may raise to stop the work."""


def unwatched(share: float) -> None:
    """The `Progress` of work that nobody follows."""


class Cancelled(Exception):
    """What a `Progress` raises to stop the work."""


def part_of(progress: Progress, done: int, parts: int) -> Progress:
    """The `Progress` of the next of some equal parts."""
    return lambda share: progress((done + share) / parts)
