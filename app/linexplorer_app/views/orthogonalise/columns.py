"""The columns in their order, as cards that can be dragged."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Qt

from linexplorer.arrays import Vector
from linexplorer.theory.orthogonal_steps import Working
from linexplorer_app.plot.drawing.rectangle import rectangle
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.input.keyboard import NUDGE
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.space.handle import Handle
from linexplorer_app.plot.space.scroll import Scroll
from linexplorer_app.state.snapshot import Snapshot

MARGIN, GAP, WIDEST = 12, 5, 150


class Columns(Panel):
    working: Working

    def __init__(
        self, reorder: Callable[[Sequence[int]], None], go_to: Callable[[int], None]
    ) -> None:
        self.frame = Scroll()
        self._reorder, self._go_to = reorder, go_to
        self._held: tuple[int, float] | None = None
        """The model column in the hand, and where its middle is."""

    def show(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    def fit_to_data(self) -> None: ...

    def arrange(self) -> None:
        self.frame.area = area = self.room.adjusted(MARGIN, 4, -MARGIN, -5)
        self._pitch = min((area.width() + GAP) / len(self.working.basis.order), WIDEST)

    def handles(self) -> Sequence[Handle]:
        order, handles = self.working.basis.order, []
        for position, column in enumerate(order):
            card = self._card(position)
            handles.append(
                Handle(
                    f"Column {self.working.basis.fit.design.columns[column].label}",
                    np.array([card.center().x(), card.center().y()]),
                    partial(self._drag, order, position) if self._can_move(position) else None,
                    partial(self._go_to, position),
                    partial(self._drop, order),
                    card,
                )
            )
        return handles

    def paint(self, sketch: Sketch) -> None:
        order, held = self.working.basis.order, self._held
        for position, column in enumerate(order):
            if not held or column != held[0]:
                self._paint_card(sketch, position, self._card(position))
        if held and held[0] in order:
            card = self._card(position := order.index(held[0]))
            self._paint_card(sketch, position, card.translated(held[1] - card.center().x(), -2))
        end = self._card(len(order)).left() + 6
        tip = Words(self.snapshot.tip("drag to reorder"), sketch.theme.muted, 11)
        if self._can_move(len(order) - 1) and not held and end + tip.width < self.room.right():
            sketch.text((end, self.frame.area.center().y()), tip)

    def _can_move(self, position: int) -> bool:
        first = self.working.basis.fit.model.intercept
        return position >= first and len(self.working.basis.order) > first + 1

    def _card(self, position: int) -> QRectF:
        area, width = self.frame.area, max(self._pitch - GAP, 0.7 * self._pitch)
        return QRectF(area.left() + position * self._pitch, area.top(), width, area.height())

    def _drag(self, order: list[int], position: int, to: Vector, keys: Qt.KeyboardModifier) -> None:
        first = int(self.working.basis.fit.model.intercept)
        if self.pointer is None:  # an arrow key moves it by a whole place
            start = self._card(position).center().x()
            to = start + (to - start) * self._pitch / NUDGE
        low, high = (self._card(each).center().x() for each in (first, len(order) - 1))
        self._held = order[position], (x := min(max(float(to[0]), low), high))
        others = order[:position] + order[position + 1 :]
        others.insert(int((x - self.frame.area.left()) // self._pitch), order[position])
        self._reorder(others)

    def _drop(self, before: list[int], is_kept: bool) -> None:
        self._held = None
        if not is_kept:
            self._reorder(before)

    def _paint_card(self, sketch: Sketch, position: int, card: QRectF) -> None:
        """A column is an x until it has become a z. Those in the step have its colours."""
        working, theme, (kind, j, k) = self.working, sketch.theme, self.working.step
        is_done = position == 0 if kind == "begin" else position < j
        role = {j: theme.data, k: theme.ink}.get(position) if kind != "substitute" else None
        rectangle(sketch, card, theme.chrome, 1.0, Stroke(role or theme.rule, 2 if role else 1))
        letter = Words(
            working.label("z" if is_done else "x", position), role or theme.muted, 13, True
        )
        name = Words(working.name(position), theme.ink)
        left, middle = card.left() + 7, card.center().y()
        if card.width() > 62:
            sketch.text((left, middle), letter)
            left += letter.width + 6
        if card.width() > 26:
            sketch.text((left, middle), name.elided(card.right() - left - 2))
