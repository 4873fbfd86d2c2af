"""Shows Markdown with typeset mathematics. It loads nothing, and follows no link."""

import math
import re

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QImage,
    QPainter,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
)
from PySide6.QtWidgets import QFrame, QTextEdit

from linexplorer_app.controls.typeset import typeset
from linexplorer_app.theme import font

# As in Pandoc, "$5 and $6" is money: a formula hugs its dollars, and no digit follows it.
MATHS = re.compile(r"\$\$([^$]+)\$\$|(?<![\\$])\$([^\s$](?:[^$]*[^\s$\\])?)\$(?!\d)")
PLACE = "\ue000"  # stands for a formula while the Markdown is read
AXIS = 0.14  # of the type size: how far above the baseline Qt centres an image
LONGEST, MOST_FORMULAS = 20_000, 100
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

    def present(self, markdown: str, size: int, colour: str) -> None:
        if self._shown == (shown := (markdown, size, colour, self.devicePixelRatioF())):
            return
        self._shown, formulas = shown, []

        def set_aside(match: re.Match[str]) -> str:
            formulas.append(match[1] or match[2])
            return PLACE

        text = MATHS.sub(set_aside, markdown[:LONGEST].replace(PLACE, ""), MOST_FORMULAS)
        # It is only handed to the widget, and so laid out, once its images are gone.
        old, document = self.document(), QTextDocument(self)
        document.setMarkdown(text, DIALECT)
        _remove_images(document)
        for k, latex in enumerate(formulas):
            if not (cursor := document.find(PLACE)).isNull():
                self._insert(cursor, f"formula:{k}", latex, size, colour)
        document.setDocumentMargin(0)
        scrolled, is_ours = self.verticalScrollBar().value(), old.parent() is self
        self.setStyleSheet(f"font-size: {size}px;")
        self.setDocument(document)
        document.setDefaultFont(font(size))
        self.verticalScrollBar().setValue(scrolled)
        if is_ours:
            old.deleteLater()
        self.setAccessibleDescription(markdown[:LONGEST])

    def height_at(self, width: int) -> int:
        self.document().setTextWidth(width)
        return math.ceil(self.document().size().height()) + 2

    def _insert(self, cursor: QTextCursor, name: str, latex: str, size: int, colour: str) -> None:
        """Qt can only centre an image on the line, so it is padded to make its baseline agree."""
        formula, ratio = (
            typeset(latex.replace("−", "-"), 1.14 * size, True),
            self.devicePixelRatioF(),
        )
        axis = AXIS * size
        half = math.ceil(max(formula.ascent - axis, formula.descent + axis)) + 1
        width = min(math.ceil(formula.width) + 2, 4000)
        kind = QImage.Format.Format_ARGB32_Premultiplied
        image = QImage(math.ceil(width * ratio), math.ceil(2 * half * ratio), kind)
        image.setDevicePixelRatio(ratio)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            formula.paint(painter, 1, half + round(axis), colour)
        cursor.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
        style = QTextImageFormat()
        style.setName(name)
        style.setWidth(width)
        style.setHeight(2 * half)
        style.setFont(font(size))
        style.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignMiddle)
        cursor.insertImage(style)


def _remove_images(document: QTextDocument) -> None:
    """Qt would read whatever file one names."""
    while not (cursor := document.find("\ufffc")).isNull():
        cursor.removeSelectedText()
