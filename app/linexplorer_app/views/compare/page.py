"""The comparison as a page that scrolls."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QScrollBar

from linexplorer.arrays import Vector
from linexplorer.choosing.comparison.results import Comparison
from linexplorer.choosing.comparison.text import letter
from linexplorer.document import pins
from linexplorer.model.formula import Model
from linexplorer_app.plot.drawing.memo import Memo
from linexplorer_app.plot.drawing.rectangle import rectangle
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.space.handle import Handle
from linexplorer_app.plot.space.scroll import Scroll
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.views.compare.lines import LINE, MARGIN, PIN_ROOM, Line
from linexplorer_app.views.compare.typesetting import typeset


class _Scrolling(Scroll):
    """The wheel and a drag on the background move the scroll bar."""

    def __init__(self, bar: QScrollBar) -> None:
        super().__init__()
        self.bar = bar

    def navigate(self, offset: Vector, panning: bool) -> None:
        self.bar.setValue(self.bar.value() - round(offset[1]))


class PagePanel(Panel):
    comparison: Comparison | None = None
    is_stale = False

    def __init__(
        self, bar: QScrollBar, use: Callable[[Model], None], toggle_pin: Callable[[Model], None]
    ) -> None:
        self.frame: _Scrolling = _Scrolling(bar)
        self.lines: list[Line] = []
        self._use, self._toggle_pin = use, toggle_pin
        self._typeset: Memo[list[Line]] = Memo()

    def show(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    def fit_to_data(self) -> None:
        self.frame.bar.setValue(0)

    def arrange(self) -> None:
        comparison, width, theme = self.comparison, self.room.width(), self.snapshot.theme
        self.frame.area, bar = self.room, self.frame.bar
        self.lines = self._typeset.get(
            (comparison, width, theme),
            lambda: typeset(comparison, width, theme) if comparison else [],
        )
        bar.setRange(0, max(round(sum(line.height for line in self.lines) - self.room.height()), 0))
        bar.setPageStep(round(self.room.height()))
        bar.setSingleStep(LINE)
        bar.setVisible(bar.maximum() > 0 and not self.snapshot.is_figure)

    def handles(self) -> Sequence[Handle]:
        handles = []
        for box, line in self._in_view():
            if line.model is not None:
                model = self._model(line.model)
                parts = (self._use, "Use"), (self._toggle_pin, self._pin_word(model))
                for (act, word), part in zip(parts, _parted(box), strict=True):
                    name, at = f"{word} {letter(line.model)}", np.array(part.center().toTuple())
                    handles.append(Handle(name, at, click=partial(act, model), extent=part))
        return handles

    def paint(self, sketch: Sketch) -> None:
        with sketch.clipped(self.room):
            for box, line in self._in_view(from_the_top=sketch.is_figure):
                if line.model is not None and not sketch.is_figure:
                    self._paint_behind_model(sketch, box, line.model)
                line.paint(sketch, box)
            if self.is_stale:
                sketch.card(self.room, 0.6)
            if sketch.is_figure and self.frame.bar.maximum():
                self._paint_cut(sketch)

    def _paint_behind_model(self, sketch: Sketch, box: QRectF, place: int) -> None:
        theme, model = sketch.theme, self._model(place)
        is_current = pins.is_same(model, self.snapshot.study.document.model)
        if is_current or self.active_handle == f"Use {letter(place)}":
            fill = theme.fit if is_current else theme.muted
            rectangle(sketch, box.adjusted(4, 0, -4, -1), fill, 0.1)
        if is_current:
            x = box.left() + 5
            sketch.segments((x, box.top()), (x, box.bottom()), Stroke(theme.fit, 3), smooth=False)
        word = self._pin_word(model)
        words = Words(word, theme.data, 11, self.active_handle == f"{word} {letter(place)}")
        sketch.text((box.right() - MARGIN, box.center().y()), words, (1, 0.5))

    def _paint_cut(self, sketch: Sketch) -> None:
        """A figure cannot scroll, so it says that there is more."""
        strip = self.room.adjusted(0, self.room.height() - LINE - 4, 0, 0)
        sketch.card(strip, 1.0)
        words = Words("… and more, which a taller figure would show", sketch.theme.muted, 11)
        sketch.text((MARGIN, strip.center().y()), words)

    def _in_view(self, from_the_top: bool = False) -> list[tuple[QRectF, Line]]:
        top, placed = self.room.top() - (0 if from_the_top else self.frame.bar.value()), []
        for line in self.lines:
            if self.room.top() - line.height < top < self.room.bottom():
                placed.append((QRectF(0, top, self.room.width(), line.height), line))
            top += line.height
        return placed

    def _model(self, place: int) -> Model:
        assert self.comparison
        return self.comparison.entries[place].model

    def _pin_word(self, model: Model) -> str:
        return "Unpin" if pins.is_pinned(self.snapshot.study.document, model) else "Pin"


def _parted(box: QRectF) -> tuple[QRectF, QRectF]:
    """A model's line, and the end of it that pins and unpins."""
    edge = box.width() - PIN_ROOM - MARGIN
    return box.adjusted(0, 0, edge - box.width(), 0), box.adjusted(edge, 0, 0, 0)
