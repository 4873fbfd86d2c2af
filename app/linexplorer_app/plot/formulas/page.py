"""A panel of typeset formulas. While a drag goes on, only their numbers are painted anew."""

import math
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPixmap

from linexplorer.arrays import Vector
from linexplorer.theory.notation import Figure, Lit, Section, leaves
from linexplorer_app.controls.typeset import is_loaded, load, maths_font, prepare
from linexplorer_app.plot.drawing.memo import Memo
from linexplorer_app.plot.drawing.pacing import SLICES
from linexplorer_app.plot.drawing.rectangle import rectangle
from linexplorer_app.plot.drawing.sketch import Sketch
from linexplorer_app.plot.formulas.flow import Flow, Flowed
from linexplorer_app.plot.formulas.setting import SIZE, Mark, latex_in, width_of
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.space.handle import Handle
from linexplorer_app.plot.space.scroll import Scroll
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.worker import Worker
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.theme import Theme, colour

MARGIN, LEAST_SCALE, IDLE_SECONDS = 12, 0.8, 0.02


class Page(Panel):
    sections: Sequence[Section] = ()
    may_scroll = True
    revealed = 1.0
    """The share of it, from the top, that is shown."""

    def __init__(self, workspace: Workspace) -> None:
        self.frame: Scroll = Scroll()
        self.marks: list[Mark] = []
        self.texts: list[str] = []
        """Of the numbers, in their order."""
        self._workspace = workspace
        # One for all pages: it outlives their views, so that none has to wait for it.
        self._loader = workspace.findChild(Worker, "typesetter") or Worker(workspace)
        self._loader.setObjectName("typesetter")
        self._structure: Sequence[Section] = ()
        self._likes: list[float] = []
        self._widths: list[float] = []
        self._flowed: Flowed | None = None
        self._is_ready = False
        self._laid_out: object = None
        self._study: object = None
        self._lit: Lit | None = None
        self._backdrop: Memo[QPixmap] = Memo()

    def show(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        figures = [figure for section in self.sections for figure in section.figures]
        if is_new := self.sections != self._structure:
            self._structure, self._flowed, self._is_ready = self.sections, None, False
            self.marks = []
            if is_loaded() or snapshot.is_figure:  # the import waits until the view is painted
                self.catch_up()
        if is_new or not snapshot.is_moving:
            self._likes, self._widths = [f.value for f in figures], [0.0] * len(figures)
            self._study = snapshot.study
        self.texts = [figure.text(like) for figure, like in zip(figures, self._likes, strict=True)]

    def catch_up(self) -> None:
        if self._is_ready:
            return
        if not (is_loaded() or self.snapshot.is_figure):
            if not self._loader.is_busy:
                self._loader.run(lambda _: load(), lambda _: None, lambda _: load())
            time.sleep(IDLE_SECONDS)  # or repainting would hold the loader up
            return
        parts = (part for each in self.sections for line in each.lines for part in leaves(line))
        with SLICES.share() as granted:
            seconds = math.inf if self.snapshot.is_figure else granted
            self._is_ready = prepare(filter(None, map(latex_in, parts)), SIZE, seconds)

    @property
    def is_complete(self) -> bool:
        return self._is_ready

    def fit_to_data(self) -> None:
        self.frame.go_to(0)

    def rest(self) -> None:
        self._light(None)

    def arrange(self) -> None:
        snapshot, theme = self.snapshot, self.snapshot.theme
        self.frame.area = area = self.room.adjusted(MARGIN, 4, -MARGIN - 2, -4)
        if not self._is_ready:
            return
        self._widths = list(map(max, self._widths, map(width_of, self.texts)))
        key = area, self._widths, theme, self._study, snapshot.is_figure
        if self._flowed and key == self._laid_out:
            return
        flow = Flow(self.sections, iter(self._widths), theme.ink, theme.muted)
        if self._flowed and snapshot.is_moving:
            flowed = flow.at(area.width(), self._flowed.scale, self._flowed.columns)
        else:
            least = LEAST_SCALE if self.may_scroll and not snapshot.is_figure else 0.0
            flowed = flow.best(area.width(), area.height(), least)
        self._laid_out, self._flowed, self.marks = key, flowed, flowed.marks
        self._numbers = [
            (m, _colour(m.part.lit, theme)) for m in self.marks if isinstance(m.part, Figure)
        ]
        self.frame.reach = max(flowed.height * flowed.scale - area.height(), 0.0)
        self.frame.go_to(self.frame.offset)

    def paint(self, sketch: Sketch) -> None:
        if not self._flowed:
            return
        key = self.marks, self.frame.offset, self._flowed.scale, self._flowed.prose
        with sketch.clipped(self.room):
            sketch.backdrop(self._backdrop, key, self.room, self._paint_symbols)
            self._paint_light(sketch)
            self._paint_numbers(sketch)
            if self.revealed < 1:
                top = (
                    self.frame.area.top() + self.revealed * self._flowed.height * self._flowed.scale
                )
                sketch.card(QRectF(QPointF(self.room.left(), top), self.room.bottomRight()), 0.88)
            if self.frame.reach and not self.snapshot.is_figure:
                rectangle(sketch, self._thumb, sketch.theme.faint)

    def area_of(self, mark: Mark) -> QRectF:
        """On the canvas."""
        scale, box = self._scale, mark.area
        return QRectF(self._origin + box.topLeft() * scale, box.size() * scale)

    def pointed(self) -> None:
        if self.pointer is None:
            self._light(None)
            return
        at = QPointF(*self.pointer)
        under = (m for m in self.marks if self.area_of(m).adjusted(-1, -1, 1, 1).contains(at))
        self._light(next(filter(None, map(_lit_of, under)), None))

    def handles(self) -> Sequence[Handle]:
        if not self.frame.reach:
            return ()
        area, thumb = self.frame.area, self._thumb

        def scroll(to: Vector, keys: Qt.KeyboardModifier) -> None:
            self.frame.go_to((to[1] - area.top()) * area.height() / thumb.height())

        at = np.array([thumb.center().x(), thumb.top()])
        return [Handle("Scroll bar", at, scroll, extent=thumb.adjusted(-5, 0, 4, 0))]

    @property
    def _scale(self) -> float:
        return self._flowed.scale if self._flowed else 1.0

    @property
    def _origin(self) -> QPointF:
        return self.frame.area.topLeft() - QPointF(0, round(self.frame.offset))

    @property
    def _thumb(self) -> QRectF:
        area = self.frame.area
        share = area.height() / (area.height() + self.frame.reach)
        top = area.top() + self.frame.offset * share
        return QRectF(self.room.right() - 8, top, 4, area.height() * share)

    def _is_near(self, mark: Mark) -> bool:
        """Whether it may be in view. A bracket hangs far below its mark."""
        top = (mark.baseline + 150) * self._scale - self.frame.offset
        return 0 < top < self.room.height() + 180 * self._scale

    def _light(self, lit: Lit | None) -> None:
        if lit != self._lit:
            self._lit = lit
            self._workspace.set(lit=lit)

    def _on_the_page(self, sketch: Sketch) -> AbstractContextManager[QRectF]:
        return sketch.inside(QRectF(self._origin, self.room.bottomRight()), self._scale)

    def _paint_symbols(self, sketch: Sketch) -> None:
        assert self._flowed
        with self._on_the_page(sketch):
            for left, middle, words in self._flowed.prose:
                sketch.text((left, middle), words)
            for mark in filter(self._is_near, self.marks):
                tint = _colour(_lit_of(mark), sketch.theme)
                mark.shape.paint(sketch.painter, mark.left, mark.baseline, tint)

    def _paint_numbers(self, sketch: Sketch) -> None:
        """As text, which is quicker than outlines and can be copied from a figure."""
        painter, pen = sketch.painter, ""
        with self._on_the_page(sketch):
            painter.setFont(maths_font(SIZE))
            for (mark, tint), text in zip(self._numbers, self.texts, strict=True):
                left = mark.left + mark.shape.width - width_of(text)
                if self.snapshot.is_figure or self._is_near(mark):
                    if tint != pen:
                        painter.setPen(colour(pen := tint))
                    painter.drawText(QPointF(left, mark.baseline), text)

    def _paint_light(self, sketch: Sketch) -> None:
        if lit := self.snapshot.lit:
            for box in (self.area_of(mark) for mark in self.marks if _lit_of(mark) == lit):
                rectangle(sketch, box.adjusted(0, 0, 0, 1), sketch.theme.selection, 0.3)


def _lit_of(mark: Mark) -> Lit | None:
    return getattr(mark.part, "lit", None)


def _colour(lit: Lit | None, theme: Theme) -> str:
    """As in the plots."""
    colours = {
        "y": theme.data,
        "y mean": theme.data,
        "fitted": theme.fit,
        "coefficient": theme.fit,
        "residuals": theme.residual,
    }
    return colours.get(lit.kind, theme.ink) if lit else theme.ink
