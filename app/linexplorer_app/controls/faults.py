"""Keeps a fault in drawing from taking the program down."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def reported() -> Iterator[None]:
    """For methods that Qt calls: PySide can crash when an exception is left pending in one."""
    try:
        yield
    except Exception:
        sys.excepthook(*sys.exc_info())
