"""The sides of the hat matrix, marked with the values of the column that orders them."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF

from linexplorer.data.table import Column, Table
from linexplorer.wording import number
from linexplorer_app.plot.drawing.sketch import Sketch
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.views.hat.cells import Cells, Side

WIDEST, TITLE_ROOM, BELOW = 68, 27, 40
LETTERS = 10


def room_at_left(area: QRectF, down: Side, table: Table, name: str | None) -> int:
    ticks = _upright_ticks(area, down, table.column(name) if name else None)
    widest = max((Words(text, "", 11).width for _, text in ticks), default=0)
    return min(math.ceil(widest), WIDEST) + TITLE_ROOM


def paint_rulers(
    sketch: Sketch, area: QRectF, left: float, cells: Cells, table: Table, name: str | None
) -> None:
    theme, column = sketch.theme, table.column(name) if name else None
    room = 48 if column and column.kind == "text" else 72
    for x, text in _ticks(cells.across, column, area.left() + 12, area.right() - 12, room):
        words = Words(text, theme.muted, 11).elided(room - 3)
        sketch.text((x, area.bottom() + 11), words, (0.5, 0.5))
    for y, text in _upright_ticks(area, cells.down, column):
        sketch.text((area.left() - 5, y), Words(text, theme.muted, 11).elided(WIDEST), (1, 0.5))
    across, down = (Words(f"{y}, by {name or 'row'}", theme.ink).elided(area.width()) for y in "yŷ")
    sketch.text((area.center().x(), area.bottom() + 29), across, (0.5, 0.5))
    sketch.upright_text((area.left() - left + 12, area.center().y()), down)


def _upright_ticks(area: QRectF, down: Side, column: Column | None) -> list[tuple[float, str]]:
    return _ticks(down, column, area.top(), area.bottom(), 34)


def _ticks(
    side: Side, column: Column | None, start: float, stop: float, room: float
) -> list[tuple[float, str]]:
    """Each in the middle of the cells that have its value."""
    inside = np.flatnonzero((side.middles > start) & (side.middles < stop))
    rows, middles = side.rows[inside], side.middles[inside]
    values = column.values[rows] if column else rows + 1.0
    firsts = np.flatnonzero(np.diff(values, prepend=np.nan))
    places = (middles[firsts] + middles[np.append(firsts, len(rows))[1:] - 1]) / 2
    kept, last = [], -math.inf
    for k, place in enumerate(places.tolist()):
        if place - last >= room:
            kept.append(k)
            last = place
    texts = _written(values[firsts[kept]].tolist(), column)
    return list(zip(places[kept].tolist(), texts, strict=True))


def _written(values: Sequence[float], column: Column | None) -> list[str]:
    """With the fewest digits that tell them apart, and without the many that they may share."""
    if column and column.kind != "number":
        texts = [column.spell(value) for value in values]
        if column.kind != "date":
            return texts
        days = [text[:10] for text in texts]
        return days if len(set(days)) > len(days) / 2 else [text[11:] or text for text in texts]
    largest = max(map(abs, values), default=1.0)
    for digits in range(1 if all(value.is_integer() for value in values) else 3, 16):
        texts = [number(value, digits, largest) for value in values]
        if len(set(texts)) == len(values):
            break
    shared = next(
        (k for k, signs in enumerate(zip(*texts, strict=False)) if len(set(signs)) > 1), 0
    )
    is_cut = shared > 3 and max(map(len, texts)) > LETTERS
    return ["…" + text[shared - 2 :] if is_cut else text for text in texts]
