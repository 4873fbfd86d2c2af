"""The names in a projection, each as full as there is room for."""

import math

import numpy as np
from PySide6.QtCore import QRectF

from linexplorer.analysis.geometry import Projection
from linexplorer.arrays import Matrix, Vector
from linexplorer_app.plot.drawing.labels import Labels
from linexplorer_app.plot.drawing.sketch import Pair, Sketch, text_box
from linexplorer_app.plot.drawing.words import Words


def is_small(room: QRectF) -> bool:
    return room.width() < 300 or room.height() < 190


class Names(Labels):
    """Those with a fixed place are written first, and the others keep off them."""

    def __init__(self, sketch: Sketch, room: QRectF, picture: Projection, is_centred: bool) -> None:
        super().__init__(sketch, room)
        self.sketch, self.room, self.picture, self.is_centred = sketch, room, picture, is_centred
        self.is_small = is_small(room)

    def write(self, at: Pair, words: Words, anchor: Pair) -> None:
        self.reserve(text_box(at, words, anchor))
        self.sketch.text(at, words, anchor)

    def of_span(self, outline: Matrix) -> None:
        """In the corner of the sheet if nothing else lies there, and otherwise beside it."""
        picture, colour = self.picture, self.sketch.theme.fit
        part = "" if picture.is_whole_span else "a plane in the "
        full = Words(f"{part}column space of X{', centred' * self.is_centred}", colour, 11)
        brief = Words("in the " * bool(part) + "column space", colour, 10)
        x, y = outline[:, np.argmax(outline[1] - outline[0])]
        left, words = self.room.left() + 6, brief if self.is_small else full
        is_free = not (self.is_centred or picture.axes_are_rows) and np.ptp(outline[1]) > 50
        if len(picture.span) == 1:
            self.write((max(x - 30, left), min(y + 24, self.room.bottom() - 8)), words, (0, 0.5))
        elif len(picture.span) == 2 and is_free and words.width < 0.7 * np.ptp(outline[0]):
            self.write((x + 10, y - 10), words, (0, 0.5))
        elif len(picture.span) == 2 and (width := x - left - 2) > 38:
            lines = words.wrapped(width)
            for k, line in enumerate(reversed(lines if len(lines) < 4 else brief.wrapped(width))):
                self.write((x - 2, y - 5 - 13 * k), line, (1, 0.5))

    def of_sides(self, triangle: Matrix) -> None:
        """Centred, the sides squared are the three sums of squares."""
        theme, (origin, fitted, y) = self.sketch.theme, triangle.T
        foot, down = ((origin + fitted) / 2, (0, 1.0)) if self.is_centred else (fitted, (1, 0.5))
        sides: list[tuple[str, str, str, str, Vector, Pair]] = [
            ("y", "y − ȳ, ", "total", theme.data, 0.3 * origin + 0.7 * y, (-0.3, -1)),
            ("ŷ", "ŷ − ȳ, ", "explained", theme.fit, foot, down),
            ("e", "e, ", "residual", theme.residual, (fitted + y) / 2, (1, -0.2)),
        ][: 2 + bool(self.picture.residual.any())]
        is_brief = self.is_small or (self.is_centred and math.dist(origin, fitted) < 120)
        for plain, centred, part, colour, at, direction in sides:
            text, size = (centred * (not is_brief) + part, 13) if self.is_centred else (plain, 17)
            self.put(at, Words(text, colour, size - 2 * is_brief, True), direction, 7)

    def of_null_space(self, top: Vector) -> None:
        text = "null space" + " of Xᵀ" * (not self.is_small)
        self.put(top, Words(text, self.sketch.theme.residual, 11 - self.is_small), (-0.3, -1), 3)
