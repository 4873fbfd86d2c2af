"""What a view shows, as parts one under another: text, tables and its plot."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtWidgets import QLabel, QTableView, QWidget

from linexplorer_app.controls.slider import Slider
from linexplorer_app.figures.tables import Cells
from linexplorer_app.plot.canvas import Canvas
from linexplorer_app.plot.drawing.sketch import Sketch
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.theme import LIGHT
from linexplorer_app.view import View

MARGIN = 12
LEADING = 1.35


@dataclass(frozen=True)
class Part:
    paint: Callable[[Sketch, QRectF], None]
    height: float
    """What it would like."""
    gives_way: bool = True
    """Whether it makes do with a share of the room that the others leave."""


def text_part(words: Words, width: float) -> Part:
    lines, step = words.wrapped(width - 2 * MARGIN), round(LEADING * words.size)

    def paint(sketch: Sketch, room: QRectF) -> None:
        for k, line in enumerate(lines):
            sketch.text((MARGIN, 3 + step * (k + 0.5)), line)

    return Part(paint, step * len(lines) + 6, gives_way=False)


def parts_of(view: View, width: float, pause: Callable[[], object] = lambda: None) -> list[Part]:
    """Controls are left out, but where the sliders stand is written below.

    A plot calls `pause` between the slices of its work.
    """
    if view.obstacle:
        return [text_part(Words(view.obstacle.sentence, LIGHT.muted), width)]
    shown = sorted(_shown_in(view.content), key=lambda widget: widget.mapTo(view, QPoint()).y())
    parts, settings = [], []
    for widget in shown:
        if isinstance(widget, Canvas):
            parts.append(Part(partial(widget.paint_figure, pause=pause), math.inf))
        elif isinstance(widget, QTableView):
            cells = Cells(widget)
            parts.append(Part(partial(cells.paint, margin=MARGIN), cells.height))
        elif isinstance(widget, Slider) and widget.is_in_effect:
            settings.append(f"{widget.name.text()} = {widget.field.text()}")
        elif isinstance(widget, QLabel) and _is_prose(widget):
            ink = LIGHT.ink if widget.objectName() == "headline" else LIGHT.muted
            parts.append(text_part(Words(widget.text(), ink), width))
    if settings:
        parts.append(text_part(Words(",   ".join(settings), LIGHT.muted, 11), width))
    return parts


def paint_parts(sketch: Sketch, parts: list[Part], room: QRectF) -> None:
    """Those that give way share the spare room evenly, and pass on what they do not need."""
    heights = [part.height for part in parts]
    spare = room.height() - sum(part.height for part in parts if not part.gives_way)
    yielding = sorted((k for k, p in enumerate(parts) if p.gives_way), key=heights.__getitem__)
    for done, k in enumerate(yielding):
        heights[k] = min(heights[k], max(spare // (len(yielding) - done), 60))
        spare -= heights[k]
    top = room.top()
    for part, height in zip(parts, heights, strict=True):
        with sketch.inside(QRectF(room.left(), top, room.width(), height)) as box:
            part.paint(sketch, box)
        top += height


def _shown_in(parent: QWidget) -> Iterator[QWidget]:
    for child in parent.children():
        if isinstance(child, QWidget) and not (child.isHidden() or child.isWindow()):
            is_whole = isinstance(child, Canvas | QTableView | Slider | QLabel)
            yield from [child] if is_whole else _shown_in(child)


def _is_prose(label: QLabel) -> bool:
    """Labels that do not wrap are the names of controls."""
    return label.wordWrap() and label.textFormat() == Qt.TextFormat.PlainText and bool(label.text())
