"""Unexpected errors. Qt hands those of slots and event handlers to `sys.excepthook`."""

import math
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from types import TracebackType

from PySide6.QtCore import QObject, Signal

PACKAGES = "linexplorer", "linexplorer_app"
QUIET_SECONDS = 5.0  # an error that keeps coming sooner than this is told only once


class _Faults(QObject):
    met = Signal(str)
    """With the traceback."""


@cache
def faults() -> _Faults:
    return _Faults()


@contextmanager
def reported(then: Callable[[], object] = lambda: None) -> Iterator[None]:
    """Reports an error in the block, calls `then` to tidy up, and goes on.

    Methods that Qt calls need it: PySide can crash when an exception is left pending in one.
    """
    try:
        yield
    except Exception:
        sys.excepthook(*sys.exc_info())
        with reported():
            then()


def watch() -> None:
    """Puts the hook in front of the one that is there. IPython resets it after every cell."""
    if not isinstance(sys.excepthook, _Hook):
        sys.excepthook = _Hook(sys.excepthook)


class _Hook:
    """The earlier hook still hears of every error, and those of a host's code go only to it."""

    def __init__(self, earlier: Callable[..., object]) -> None:
        self._earlier = earlier
        self._last_met: dict[object, float] = {}

    def __call__(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        if trace and _is_ours(trace) and not isinstance(error, KeyboardInterrupt):
            *_, (frame, line) = traceback.walk_tb(trace)
            place, now = (kind, frame.f_code, line), time.monotonic()
            before, self._last_met[place] = self._last_met.get(place, -math.inf), now
            if now - before < QUIET_SECONDS:
                return
            faults().met.emit("".join(traceback.format_exception(kind, error, trace)))
        self._earlier(kind, error, trace)


def _is_ours(trace: TracebackType) -> bool:
    """Whether it ended in our code. What a script's own call raises ends in the script."""
    return trace.tb_frame.f_globals.get("__name__", "").partition(".")[0] in PACKAGES
