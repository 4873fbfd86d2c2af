"""Keeps a result from one frame to the next."""

from collections.abc import Callable
from typing import Generic, TypeVar

import numpy as np

from linexplorer.arrays import Matrix

T = TypeVar("T")


class Memo(Generic[T]):
    """The latest value, for as long as it is asked for with an equal key."""

    def __init__(self) -> None:
        self._latest: tuple[object, T] | None = None

    def get(self, key: object, make: Callable[[], T]) -> T:
        if self._latest is None or self._latest[0] != key:
            self._latest = key, make()
        return self._latest[1]


class Stillness:
    """Makes a key for a picture, which serves while what is in it has moved too little to see."""

    def __init__(self) -> None:
        self._pixels: Matrix = np.empty(0)
        self._moves = 0

    def key(self, pixels: Matrix) -> int:
        if not is_near(pixels, self._pixels, 0.5):
            self._pixels, self._moves = pixels, self._moves + 1
        return self._moves


def is_near(a: Matrix, b: Matrix, distance: float) -> bool:
    """Two places that are both undefined count as near."""
    if a.shape != b.shape:
        return False
    with np.errstate(invalid="ignore"):
        near = np.abs(a - b) <= distance
    return bool(near.all() or (near | ~(np.isfinite(a) | np.isfinite(b))).all())
