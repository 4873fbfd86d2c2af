"""Quantile regression to a few digits, in about ten steps however many columns there are.

It is the Frisch–Newton method (Portnoy and Koenker), with Mehrotra's correction. Each row pulls on
the fit with a force between τ − 1 and τ, the forces balance, and all stay inside those limits.
"""

import numpy as np

from linexplorer.arrays import Matrix, Vector
from linexplorer.fitting.factor import gram
from linexplorer.progress import Progress

MOST_STEPS = 50
SIDES = np.array([[1.0], [-1.0]])


def approach(x: Matrix, y: Vector, quantile: float, gap: float, progress: Progress) -> Vector:
    """Coefficients whose loss is above the least by about `gap` times that of a typical row."""
    coef = _inverse(gram(x.T)) @ (y @ x)
    e = y - x @ coef
    # Below the fit and then above it: how far each force is from that limit, and the residual.
    room = np.array([[1 - quantile], [quantile]]) * np.ones(len(y))
    parts = np.maximum(-SIDES * e, 0) + np.abs(e).mean() / 4
    least = 1e-3 * _middle(np.abs(e))  # for when most rows come to lie on the fit
    for done in range(MOST_STEPS):
        progress(done / (done + 6))
        total = np.vdot(room, parts)
        if not total > gap * max(_middle(parts.max(axis=0)), least):
            break
        stiffness = parts / room
        weights = 1 / stiffness.sum(axis=0)
        inverse = _inverse(gram(x.T * np.sqrt(weights)))
        change = -parts  # the first try is for products of zero, and shows how far they can fall
        for is_trial in (True, False):
            pull = change[0] - change[1]
            step = inverse @ ((weights * pull) @ x)
            to_room = SIDES * (weights * (pull - x @ step))
            to_parts = change - stiffness * to_room
            new_room = room + _stride(room, to_room) * to_room
            new_parts = parts + (stride := _stride(parts, to_parts)) * to_parts
            if is_trial:
                aim = (np.vdot(new_room, new_parts) / total) ** 3 * total / room.size
                change = (aim - to_room * to_parts) / room - parts
        coef, room, parts = coef + stride * step, new_room, new_parts
    return coef


def _middle(values: Vector) -> float:
    return float(np.partition(values, len(values) // 2)[len(values) // 2])


def _inverse(products: Matrix) -> Matrix:
    """A trace of a ridge lets the columns be dependent, as those of a sample of rows may be."""
    ridge = 1e-13 * products.diagonal() + 1e-200
    return np.linalg.inv(products + np.diag(ridge))


def _stride(values: Matrix, step: Matrix) -> float:
    """As much of the step as keeps the values positive."""
    return 1 / max(-1.0001 * float((step / values).min()), 1.0)
