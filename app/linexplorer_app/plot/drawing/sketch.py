"""Paints arrays in pixel coordinates. Points are arrays of shape (2,) or (2, count)."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QFontMetricsF, QImage, QPainter, QPen, QPixmap

from linexplorer.arrays import Matrix, Vector
from linexplorer_app.plot.drawing.markers import Marker, sprite, stamp
from linexplorer_app.plot.drawing.memo import Memo
from linexplorer_app.plot.drawing.qt_arrays import FRAGMENTS, LINES, RECTANGLES, polygon
from linexplorer_app.plot.drawing.words import Words, shrunk_together
from linexplorer_app.theme import Theme, colour, font

FAR = 2e4  # Qt draws wrongly, or for minutes, at coordinates much further out
SMOOTH, SMOOTH_IMAGES = QPainter.RenderHint.Antialiasing, QPainter.RenderHint.SmoothPixmapTransform
FEW = 3  # things that are quicker to hand to Qt one by one than in an array
SCRAP = 130  # pixels; an aside that would be cut shorter than this is left out
NO_PEN = QPen(Qt.PenStyle.NoPen)

Pair = Any
"""Any two numbers: a tuple, a list or an array."""


class Stroke(NamedTuple):
    colour: str
    width: float = 1.0
    alpha: float = 1.0
    dashes: tuple[float, ...] = ()


class Sketch:
    """On screen it takes short cuts through pixmaps; in a figure all is shapes and real text."""

    keeps_pictures = True

    def __init__(
        self, painter: QPainter, theme: Theme, pixel_ratio: float, is_figure: bool = False
    ) -> None:
        self.painter, self.theme, self.is_figure = painter, theme, is_figure
        self.pixel_ratio = pixel_ratio
        """How many pixels an image needs for each unit."""

    @contextmanager
    def inside(self, box: QRectF, scale: float = 1.0) -> Iterator[QRectF]:
        """Moves the origin to the corner of `box` and magnifies. Gives the box as it then is."""
        with self.clipped(box):
            self.painter.translate(box.topLeft())
            self.painter.scale(scale, scale)
            yield QRectF(QPointF(), box.size() / scale)

    @contextmanager
    def clipped(self, area: QRectF) -> Iterator[None]:
        self.painter.save()
        self.painter.setClipRect(area.toRect(), Qt.ClipOperation.IntersectClip)
        try:
            yield
        finally:
            self.painter.restore()
            if self.is_figure and self.painter.hasClipping():  # or SVG would keep the inner clip
                self.painter.setClipRect(self.painter.clipBoundingRect())

    def backdrop(
        self, memo: Memo[QPixmap], key: object, area: QRectF, paint: Callable[["Sketch"], None]
    ) -> None:
        """Covers `area` with what `paint` draws, which is only called again when `key` changes."""
        if self.is_figure or not self.keeps_pictures:
            with self.clipped(area):
                paint(self)
            return

        # On whole pixels of the screen, so that the picture is just what `paint` would give.
        ratio = self.pixel_ratio
        left, top, right, bottom = (round(edge * ratio) for edge in edges_of(area))
        corner = QPointF(left / ratio, top / ratio)

        def render() -> QPixmap:
            pixmap = QPixmap(right - left, bottom - top)
            pixmap.setDevicePixelRatio(ratio)
            pixmap.fill(colour(self.theme.paper))
            with QPainter(pixmap) as painter:
                painter.translate(-corner)
                paint(Sketch(painter, self.theme, ratio))
            return pixmap

        if left < right and top < bottom:
            key = key, left, top, right, bottom, self.theme, ratio
            self.painter.setRenderHint(SMOOTH_IMAGES, False)
            self.painter.drawPixmap(corner, memo.get(key, render))

    def curve(self, points: Matrix, stroke: Stroke) -> None:
        """It breaks where a point is undefined."""
        self._use(_pen(stroke), smooth=True)
        is_thin = stroke.width < 2 and (not stroke.dashes or points.shape[1] <= 5)
        for stretch in _stretches(points):
            # Qt is several times quicker with separate lines, so joints that cannot be seen go.
            if not self.is_figure and _is_straight(stretch):
                self._lines(np.concatenate([stretch[:, :1], stretch[:, -1:]]))
            elif not self.is_figure and is_thin and stroke.width * self.pixel_ratio > 1:
                self._lines(np.concatenate([stretch[:, :-1], stretch[:, 1:]]))
            else:
                self.painter.drawPolyline(polygon(stretch))

    def segments(
        self, starts: ArrayLike, ends: ArrayLike, stroke: Stroke, smooth: bool = True
    ) -> None:
        both = _defined(np.concatenate([_columns(starts), _columns(ends)]))
        if both.size:
            self._use(_pen(stroke if smooth else self._crisp(stroke)), smooth or self.is_figure)
            self._lines(both)

    def area(self, outline: Matrix, fill: str, alpha: float) -> None:
        """Not antialiased: that is quicker, and neighbouring areas meet without a seam."""
        self._use(NO_PEN, False, _brush(fill, alpha))
        self.painter.drawPolygon(polygon(_defined(outline)), Qt.FillRule.WindingFill)

    def band(self, low: Matrix, high: Matrix, fill: str, alpha: float) -> None:
        for stretch in _stretches(np.concatenate([low, high])):
            self.area(np.concatenate([stretch[:2], stretch[2:, ::-1]], axis=1), fill, alpha)

    def boxes(self, corners: Matrix, sizes: Matrix, fill: str, alpha: float, edge: Stroke) -> None:
        if (boxes := _defined(np.concatenate([corners, sizes]))).size:
            self._use(_pen(self._crisp(edge)), False, _brush(fill, alpha) if alpha else QBrush())
            self.painter.drawRects(*RECTANGLES.holding(boxes))

    def dots(self, centres: ArrayLike, marker: Marker) -> None:
        centres = _defined(_columns(centres))
        if self.is_figure:
            stamp(self.painter, marker, centres.T.tolist())
        elif centres.size:
            pixmap, scale = sprite(marker, self.pixel_ratio), 1 / self.pixel_ratio
            # A few dots glide between pixels; many jump from one to the next, which is quicker.
            self.painter.setRenderHint(SMOOTH_IMAGES, is_few := centres.shape[1] <= 60)
            self.painter.setRenderHint(SMOOTH, is_few)
            size = pixmap.width()
            if centres.shape[1] <= FEW:
                whole, side = QRectF(0, 0, size, size), size * scale
                for x, y in centres.T.tolist():
                    box = QRectF(x - side / 2, y - side / 2, side, side)
                    self.painter.drawPixmap(box, pixmap, whole)
                return
            rest = 0, 0, size, size, scale, scale, 0, 1
            first, count = FRAGMENTS.holding(centres, rest)
            self.painter.drawPixmapFragments(first, count, pixmap)

    def image(self, area: QRectF, image: QImage) -> None:
        """Stretched over `area`."""
        self.painter.setRenderHint(SMOOTH_IMAGES, False)
        self.painter.drawImage(area, image)

    def arrow(self, tail: Vector, tip: Vector, stroke: Stroke) -> None:
        if not 0.5 < (length := math.dist(tail, tip)) < FAR:
            return
        start, end = QPointF(*tail), QPointF(*tip)
        head = (end - start) * (min(4 + 3 * stroke.width, 0.6 * length) / length)
        neck, across = end - head, QPointF(-head.y(), head.x()) * 0.42
        self._use(_pen(stroke), True)
        self.painter.drawLine(QLineF(start, neck))
        self._use(NO_PEN, True, _brush(stroke.colour, stroke.alpha))
        self.painter.drawConvexPolygon([end, neck + across, neck - across])

    def text(self, at: Pair, words: Words, anchor: Pair = (0, 0.5), backed: bool = False) -> None:
        """`anchor` is the share of the text's width and height that lies before `at`."""
        if not (words.text and abs(at[0]) < FAR and abs(at[1]) < FAR):
            return
        box = text_box(at, words, anchor)
        if backed:
            self.card(box.adjusted(-3, 0, 3, 0), 0.8)
        self.painter.setPen(_pen(Stroke(words.colour)))
        if self.is_figure:
            line, face, width = words.in_print
            shift = QPointF(anchor[0] * (words.width - width), QFontMetricsF(face).ascent())
            self.painter.setFont(face)
            self.painter.drawText(box.topLeft() + shift, line)
        else:
            self.painter.setFont(font(words.size, words.bold))
            self.painter.drawStaticText(box.topLeft(), words.laid_out)

    def line_of_text(self, left: float, middle: float, runs: Sequence[Words], right: float) -> None:
        """Runs of text one after another, in smaller type if need be, and cut short at `right`."""
        least = 8 if self.is_figure else 11 if self.pixel_ratio < 1.5 else 9
        for place, words in enumerate(shrunk_together(runs, right - left, least)):
            if place and right - left < min(words.width, SCRAP):
                break
            shown = words.elided(right - left)
            self.text((left, middle), shown)
            if shown is not words:
                break
            left += words.in_print[2] if self.is_figure else words.width

    def upright_text(self, at: Pair, words: Words) -> None:
        self.painter.save()
        self.painter.translate(round(at[0]), round(at[1]))
        self.painter.rotate(-90 if len(words.text) > 2 else 0)
        self.text((0, 0), words, (0.5, 0.5))
        self.painter.restore()

    def paragraph(self, area: QRectF, words: Words, at_top: bool) -> None:
        """Wrapped and centred at the top or bottom of `area`, on a card."""
        lines, step = words.wrapped(area.width() - 36), round(1.25 * words.size)
        width, height = max(line.width for line in lines), step * len(lines)
        top = area.top() + 10 if at_top else area.bottom() - 14 - height
        taken = QRectF(area.center().x() - width / 2, top, width, height)
        self.card(taken.adjusted(-9, -5, 9, 5), 0.92, edged=True)
        for k, line in enumerate(lines):
            self.text((area.center().x(), top + k * step), line, (0.5, 0))

    def card(self, box: QRectF, alpha: float, edged: bool = False) -> None:
        edge = _pen(Stroke(self.theme.rule)) if edged else NO_PEN
        self._use(edge, False, _brush(self.theme.paper, alpha))
        self.painter.drawRoundedRect(box, 3, 3)

    def _lines(self, ends: Matrix) -> None:
        if ends.shape[1] > FEW:
            self.painter.drawLines(*LINES.holding(ends))
        else:
            for line in ends.T.tolist():
                self.painter.drawLine(QLineF(*line))

    def _crisp(self, stroke: Stroke) -> Stroke:
        """A whole number of pixels wide, or lines that are alike would come out unlike."""
        if self.is_figure or self.pixel_ratio.is_integer():
            return stroke
        return stroke._replace(width=round(stroke.width * self.pixel_ratio) / self.pixel_ratio)

    def _use(self, pen: QPen, smooth: bool, brush: QBrush | None = None) -> None:
        self.painter.setPen(pen)
        self.painter.setRenderHint(SMOOTH, smooth)
        if brush is not None:
            self.painter.setBrush(brush)


def text_box(at: Pair, words: Words, anchor: Pair) -> QRectF:
    width, height = words.width, 1.25 * words.size
    left, top = at[0] - anchor[0] * width, at[1] - anchor[1] * height
    return QRectF(round(float(left), 0), round(float(top), 0), width, height)  # NaN stays NaN


def edges_of(box: QRectF) -> tuple[float, float, float, float]:
    return box.left(), box.top(), box.right(), box.bottom()


def _columns(points: ArrayLike) -> Matrix:
    return np.asarray(points, dtype=np.float64).reshape(2, -1)


def _is_tame(points: Matrix) -> bool:
    squares = np.vdot(points, points)  # the quickest test, and nearly always enough
    return bool(squares < FAR**2 or np.abs(points).max(initial=0) < FAR)


def _is_straight(points: Matrix) -> bool:
    """Whether they are a few even steps along a line."""
    if not 2 <= points.shape[1] <= 9:
        return False
    steps = points[:, 1:] - points[:, :-1]
    return bool(np.abs(steps - steps[:, :1]).max() < 0.01)


def _defined(points: Matrix) -> Matrix:
    return (
        points if _is_tame(points) else points[:, np.isfinite(points).all(axis=0)].clip(-FAR, FAR)
    )


def _stretches(points: Matrix) -> list[Matrix]:
    if _is_tame(points):
        return [points]
    cuts = np.flatnonzero(np.diff(np.isfinite(points).all(axis=0), prepend=False, append=False))
    return [points[:, start:stop].clip(-FAR, FAR) for start, stop in cuts.reshape(-1, 2)]


@lru_cache(maxsize=256)
def _pen(stroke: Stroke) -> QPen:
    pen = QPen(colour(stroke.colour, stroke.alpha), stroke.width)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if stroke.dashes:
        pen.setDashPattern(stroke.dashes)
    return pen


@lru_cache(maxsize=256)
def _brush(fill: str, alpha: float) -> QBrush:
    return QBrush(colour(fill, alpha))
