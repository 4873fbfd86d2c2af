"""Shows Markdown with typeset mathematics. It loads nothing, and follows no link."""

import math
import re

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QImage,
    QPainter,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
)
from PySide6.QtWidgets import QFrame, QTextEdit

from linexplorer.lessons.lesson import LONGEST_TEXT
from linexplorer_app.controls.typeset import Typeset, prepare, typeset
from linexplorer_app.theme import font

# As in Pandoc, "$5 and $6" is money: a formula hugs its dollars, and no digit follows it.
MATHS = re.compile(r"\$\$([^$]+)\$\$|(?<![\\$])\$([^\s$](?:[^$]*[^\s$\\])?)\$(?!\d)")
# A line could break between an image and the stop after it, so the stop goes into the image.
WITH_STOP = re.compile(f"(?:{MATHS.pattern})([.,;:?!)]{{0,3}})")
PLACE = "\ue000"  # stands for a formula while the Markdown is read
MATHS_SIZE, LEADING = 1.14, 1.5  # of the type size
MOST_LINES, MOST_FORMULAS, MOST_PIXELS = 100, 100, 4_000_000
SLICE = 0.012  # seconds of typesetting before the window has its turn
DIALECT = (
    QTextDocument.MarkdownFeature.MarkdownDialectGitHub
    | QTextDocument.MarkdownFeature.MarkdownNoHTML
)


class Prose(QTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True)
        self.setObjectName("prose")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAcceptDrops(False)
        self._shown: object = None

    def present(self, markdown: str, size: int, colour: str) -> bool:
        """False if dots stand for the formulas, which take time to set. Call it again then."""
        if self._shown == (shown := (markdown, size, colour, self.devicePixelRatioF())):
            return True
        (text, formulas), is_ready = _split(markdown), self.prepare(markdown, size)
        self._shown = shown if is_ready else None
        # It is only handed to the widget, and so laid out, once its images are gone.
        document = QTextDocument(self, undoRedoEnabled=False, documentMargin=0)
        document.setMarkdown(text if is_ready else text.replace(PLACE, "…"), DIALECT)
        _remove_images(document)
        _space_lines(document, size)
        pixels = 0.0
        for k, (latex, stop) in enumerate(formulas * is_ready):
            formula = typeset(latex, MATHS_SIZE * size, True)
            pixels += formula.width * (formula.height + size)
            if pixels < MOST_PIXELS and not (cursor := document.find(PLACE)).isNull():
                self._insert(cursor, f"formula:{k}", formula, stop, size, colour)
        self._adopt(document, size)
        self.setAccessibleDescription(markdown[:LONGEST_TEXT])
        return is_ready

    @staticmethod
    def prepare(markdown: str, size: int) -> bool:
        """Sets some formulas ahead of their use. True once all are."""
        formulas = [latex for latex, _ in _split(markdown)[1]]
        return not formulas or prepare(formulas, MATHS_SIZE * size, SLICE)

    def fit(self, width: int, most: int) -> None:
        """Takes the height that the text needs at this width, and scrolls beyond `most`."""
        self.document().setTextWidth(width)
        height = math.ceil(self.document().size().height()) + 2
        policy = Qt.ScrollBarPolicy
        bar = policy.ScrollBarAlwaysOn if height > most else policy.ScrollBarAlwaysOff
        self.setVerticalScrollBarPolicy(bar)
        self.setFixedHeight(min(height, most))
        self.document().setTextWidth(self.viewport().width())

    def _adopt(self, document: QTextDocument, size: int) -> None:
        old, scrolled = self.document(), self.verticalScrollBar().value()
        is_ours = old.parent() is self
        if (style := f"font-size: {size}px;") != self.styleSheet():
            self.setStyleSheet(style)
        self.setDocument(document)
        document.setDefaultFont(font(size))
        self.verticalScrollBar().setValue(scrolled)
        if is_ours:
            old.deleteLater()

    def _insert(
        self, cursor: QTextCursor, name: str, formula: Typeset, stop: str, size: int, colour: str
    ) -> None:
        """Qt lowers an image by the descent of its font, so the font is chosen to suit."""
        ratio, lowering = self.devicePixelRatioF(), font(math.ceil(5 * formula.descent) + size)
        ascent, descent = max(math.ceil(formula.ascent) + 1, size), QFontMetrics(lowering).descent()
        width = min(
            math.ceil(formula.width) + 2 + QFontMetrics(font(size)).horizontalAdvance(stop), 4000
        )
        kind = QImage.Format.Format_ARGB32_Premultiplied
        image = QImage(math.ceil(width * ratio), math.ceil((ascent + descent) * ratio), kind)
        image.setDevicePixelRatio(ratio)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            formula.paint(painter, 1, ascent, colour)
            painter.setPen(QColor(colour))
            painter.setFont(font(size))
            painter.drawText(math.ceil(formula.width) + 1, ascent, stop)
        cursor.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
        style = QTextImageFormat()
        style.setName(name)
        style.setWidth(width)
        style.setHeight(ascent + descent)
        style.setFont(lowering)
        style.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignBaseline)
        cursor.insertImage(style)
        if formula.height > 1.1 * LEADING * size:
            _set_leading(cursor, LEADING * size, QTextBlockFormat.LineHeightTypes.MinimumHeight)


def _split(markdown: str) -> tuple[str, list[tuple[str, str]]]:
    """The text with a place for each formula, and each formula with the stop after it."""
    formulas = []

    def set_aside(match: re.Match[str]) -> str:
        latex = (match[1] or match[2]).replace("−", "-")
        latex = re.sub(r"\\sum(?![a-z_^\\])", r"{\\sum}", latex)  # or it grows with a bracket
        formulas.append((latex, match[3]))
        return PLACE

    markdown = "".join(markdown[:LONGEST_TEXT].splitlines(True)[:MOST_LINES])  # a table is slow
    return WITH_STOP.sub(set_aside, markdown.replace(PLACE, ""), MOST_FORMULAS), formulas


def _space_lines(document: QTextDocument, size: int) -> None:
    """Evenly, or each line with a formula would stand further from its neighbours."""
    cursor, block = QTextCursor(document), document.begin()
    while block.isValid():
        cursor.setPosition(block.position())
        if not block.blockFormat().headingLevel():
            _set_leading(cursor, LEADING * size, QTextBlockFormat.LineHeightTypes.FixedHeight)
        block = block.next()


def _set_leading(
    cursor: QTextCursor, height: float, kind: QTextBlockFormat.LineHeightTypes
) -> None:
    style = QTextBlockFormat()
    style.setLineHeight(round(height), kind.value)
    cursor.mergeBlockFormat(style)


def _remove_images(document: QTextDocument) -> None:
    """Qt would read whatever file one names."""
    while not (cursor := document.find("\ufffc")).isNull():
        cursor.removeSelectedText()
