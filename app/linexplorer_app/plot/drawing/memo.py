"""Keeps a result from one frame to the next."""

from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Memo(Generic[T]):
    """The latest value, for as long as it is asked for with an equal key."""

    def __init__(self) -> None:
        self._latest: tuple[object, T] | None = None

    def get(self, key: object, make: Callable[[], T]) -> T:
        if self._latest is None or self._latest[0] != key:
            self._latest = key, make()
        return self._latest[1]
