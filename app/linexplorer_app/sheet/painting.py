"""How the sheet's cells and its header look."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QMouseEvent, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from linexplorer.arrays import Vector, thinned
from linexplorer.data.table import Column
from linexplorer_app.controls.basic import LEFT, RIGHT
from linexplorer_app.controls.faults import reported
from linexplorer_app.controls.icons import phosphor
from linexplorer_app.sheet.model import Index, SheetModel, is_lit
from linexplorer_app.theme import colour, font

HEADER_HEIGHT, BARS, ARROW = 66, 16, 16


class CellPainter(QStyledItemDelegate):
    """One call for each cell, where Qt's own would ask the model seven questions."""

    def __init__(self, parent: QWidget, model: SheetModel) -> None:
        super().__init__(parent)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        with reported():
            self._paint(painter, option, index)

    def _paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, box = self._model, option.rect
        row, at, theme = model.row_at(index.row()), index.column(), model.snapshot.theme
        column, is_excluded = model.columns[at], model.is_excluded(row)
        if (state := option.state) & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, colour(theme.data, 0.22))
        elif is_lit(model.snapshot, row):
            painter.fillRect(box, colour(theme.selection, 0.28))
        elif model.is_held_out(row):
            painter.fillRect(box, colour(theme.held_out, 0.1))
        if state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(colour(theme.data))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(box.adjusted(0, 0, -1, -1))
        if is_edited := model.is_edited(row, at):
            corner = box.topLeft()
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour(theme.fit))
            painter.drawPolygon([corner, corner + QPoint(8, 0), corner + QPoint(0, 8)])
        ink = theme.problem if row in column.strays else theme.muted if is_excluded else theme.ink
        painter.setPen(colour(ink))
        painter.setFont(font(round(12 * model.snapshot.zoom), is_edited))
        inner = box.adjusted(6, 0, -6, 0)
        text = model.text(row, at, in_full=False)
        # A number that is cut short must not pass for another number.
        text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, inner.width())
        painter.drawText(inner, RIGHT if column.is_numeric else LEFT, text)
        if is_excluded:
            painter.drawLine(box.left(), box.center().y(), box.right(), box.center().y())


class _Profile(NamedTuple):
    missing: int
    bars: Vector


_profiles: WeakKeyDictionary[Column, _Profile] = WeakKeyDictionary()


def profile(column: Column) -> _Profile:
    """The missing count is exact; the bars of a long column are from evenly spaced rows."""
    if column not in _profiles:
        sample = thinned(column.values, 20_000)
        sample = sample[np.isfinite(sample)]
        bars = np.zeros(0)
        if len(sample):
            count = min(len(column.levels) or BARS, BARS)
            share = (sample / 2 - sample.min() / 2) / ((sample.max() / 2 - sample.min() / 2) or 1)
            bars = (
                np.bincount((share * count).astype(np.intp).clip(max=count - 1), minlength=count)
                / 1.0
            )
        _profiles[column] = _Profile(int(np.isnan(column.values).sum()), bars / bars.max(initial=1))
    return _profiles[column]


def caption(model: SheetModel, at: int) -> str:
    """The count comes first, so that a narrow column does not cut it short."""
    name, column, sheet = model.names[at], model.columns[at], model.snapshot.study.document.sheet
    kind = "computed" if sheet.plan(name).expression else column.unit or column.kind
    missing = profile(column).missing
    parts = f"{missing:,} missing" if missing else "", kind, "label" if sheet.label == name else ""
    return " · ".join(filter(None, parts))


class Header(QHeaderView):
    """A click on a name sorts, and one on the arrow beside it asks for the column's menu."""

    def __init__(self, parent: QWidget, model: SheetModel) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self._model = model
        self.setSectionsClickable(True)
        self.follow_zoom()

    def follow_zoom(self) -> None:
        self.setDefaultSectionSize(self._zoomed(112))
        self.fit_names()

    def fit_names(self) -> None:
        """Widens the columns whose names would be cut short, within reason."""
        metrics = QFontMetrics(font(self._zoomed(12), True))
        for at, name in enumerate(self._model.names):
            wanted = min(metrics.horizontalAdvance(f"↑ {name}") + 14, self._zoomed(240))
            wanted += self._zoomed(ARROW)
            if wanted > self.sectionSize(at):
                self.resizeSection(at, wanted)

    def sizeHint(self) -> QSize:
        return QSize(0, self._zoomed(HEADER_HEIGHT))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        section = self.logicalIndexAt(at)
        box = QRect(self.sectionViewportPosition(section), 0, self.sectionSize(section), 0)
        is_left = event.button() == Qt.MouseButton.LeftButton
        if is_left and section >= 0 and self._arrow_in(box).contains(at):
            self.customContextMenuRequested.emit(at)
        else:
            super().mousePressEvent(event)

    def paintSection(self, painter: QPainter, rect: QRect, logicalIndex: int) -> None:
        model, theme = self._model, self._model.snapshot.theme
        name, column = model.names[logicalIndex], model.columns[logicalIndex]
        bars = profile(column).bars
        arrow = "↑↓"[model.sorting[1]] + " " if model.sorting and model.sorting[0] == name else ""
        painter.fillRect(rect, colour(theme.chrome))
        inner = rect.adjusted(6, 3, -6, -4)
        line = self._zoomed(16)
        phosphor("caret-down", theme).paint(painter, self._arrow_in(rect).adjusted(2, 4, -2, -4))
        for top, text, ink, face in (
            (0, arrow + name, theme.ink, font(self._zoomed(12), True)),
            (line, caption(model, logicalIndex), theme.muted, font(self._zoomed(10))),
        ):
            painter.setFont(face)
            painter.setPen(colour(ink))
            room = inner.width() - (0 if top else self._zoomed(ARROW))
            shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
            painter.drawText(QRect(inner.left(), inner.top() + top, room, line), LEFT, shown)
        width = inner.width() / max(len(bars), 1)
        for k, share in enumerate(bars):
            height = max(self._zoomed(24) * share, 1.0 * (share > 0))
            bar = QRectF(inner.left() + k * width, inner.bottom() - height, width - 1, height)
            painter.fillRect(bar, colour(theme.data, 0.7))
        painter.setPen(colour(theme.rule))
        painter.drawPolyline([rect.topRight(), rect.bottomRight(), rect.bottomLeft()])

    def _arrow_in(self, section: QRect) -> QRect:
        """Clear of the edge, which resizes the column."""
        side = self._zoomed(ARROW)
        return QRect(section.right() - side - 4, 1, side, side + 4)

    def _zoomed(self, pixels: int) -> int:
        return round(pixels * self._model.snapshot.zoom)
