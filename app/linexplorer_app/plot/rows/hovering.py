"""Marks and names the row that is pointed at."""

import numpy as np
from PySide6.QtCore import QRectF

from linexplorer.arrays import Vector, holds
from linexplorer.wording import number
from linexplorer_app.plot.drawing.markers import Marker
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke, text_box
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.state.snapshot import Snapshot


def ring(sketch: Sketch, at: Vector, radius: float) -> None:
    sketch.dots(at, Marker(radius, None, sketch.theme.ink, 3.8))
    sketch.dots(at, Marker(radius, None, sketch.theme.selection, 2.4))


def tag(sketch: Sketch, area: QRectF, at: Vector, radius: float, text: str) -> None:
    """Above the ring, or below it where there is no room."""
    words = Words(text, sketch.theme.ink, 11).elided(area.width() - 12)
    left = min(max(at[0] - words.width / 2, area.left() + 6), area.right() - words.width - 6)
    is_high = at[1] - radius - 24 < area.top()
    corner = left, at[1] + (radius + 14) * (1 if is_high else -1)
    sketch.card(text_box(corner, words, (0, 0.5)).adjusted(-5, -2, 5, 2), 0.93, edged=True)
    sketch.text(corner, words)


def point_outwards(sketch: Sketch, area: QRectF, at: Vector) -> None:
    """An arrow at the edge, for a row that lies beyond it."""
    edge = at.clip([area.left(), area.top()], [area.right(), area.bottom()])
    tail = edge - 22 * (at - edge) / np.hypot(*(at - edge))
    sketch.arrow(tail, edge, Stroke(sketch.theme.ink, 2.4))


def describe(snapshot: Snapshot, row: int, with_values: bool) -> str:
    study, rows = snapshot.study, np.array([row])
    parts = [study.table.name_of_row(row)]
    if with_values:
        model, values = study.document.model, snapshot.rows_now(rows).values
        for name in [*model.predictors[:2], *model.response.inputs[:1]]:
            column, value = study.table.column(name), float(values[name][0])
            is_plain = np.isnan(value) or (column.kind == "number" and not value.is_integer())
            parts.append(f"{name} {number(value) if is_plain else column.spell(value)}")
    if holds(study.excluded, row):
        parts.append("excluded")
    elif holds(study.held_out, row):
        parts.append("held out")
    return "  ·  ".join(parts)
