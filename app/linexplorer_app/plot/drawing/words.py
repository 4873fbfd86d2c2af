"""Text in a plot. It is always plain: nothing that a user wrote is ever read as markup."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetricsF, QStaticText, QTextLayout, QTextOption, QTransform

from linexplorer_app.theme import font, print_font


class Words(NamedTuple):
    text: str
    colour: str
    size: int = 12
    bold: bool = False

    @property
    def width(self) -> float:
        return _laid_out(self.text, self.size, self.bold)[1]

    @property
    def laid_out(self) -> QStaticText:
        return _laid_out(self.text, self.size, self.bold)[0]

    @property
    def in_print(self) -> tuple[str, QFont, float]:
        """Its line, font and width in a figure."""
        return _in_print(self.laid_out.text(), self.size, self.bold)

    def wrapped(self, width: float) -> list["Words"]:
        """Broken into lines between words."""
        layout = QTextLayout(self.text.replace("\n", "\u2028"), font(self.size, self.bold))
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        units, lines = layout.text().encode("utf-16-le"), []  # which is what Qt counts in
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            part = units[2 * line.textStart() :][: 2 * line.textLength()]
            lines.append(self._replace(text=part.decode("utf-16-le").rstrip()))
        layout.endLayout()
        return lines

    def shrunk(self, width: float, least: int) -> "Words":
        """In smaller type, if that is what it takes to fit."""
        if self.width <= width:
            return self
        return self._replace(size=max(int(self.size * width / self.width), min(least, self.size)))

    def elided(self, width: float) -> "Words":
        return self if self.width <= width else _elided(self, round(width))


def shrunk_together(runs: Sequence[Words], width: float, least: int) -> Sequence[Words]:
    """Several runs stay as they are unless that makes them fit: the last is often just an aside."""
    if len(runs) == 1:
        return [runs[0].shrunk(width, least)]
    if (needed := sum(words.width for words in runs)) <= width:
        return runs
    smaller = [words.shrunk(words.width * width / needed, least) for words in runs]
    return smaller if sum(words.width for words in smaller) <= width else runs


@lru_cache(maxsize=256)
def _elided(words: Words, width: int) -> Words:
    metrics = QFontMetricsF(font(words.size, words.bold))
    return words._replace(text=metrics.elidedText(words.text, Qt.TextElideMode.ElideRight, width))


@lru_cache(maxsize=1024)
def _laid_out(text: str, size: int, bold: bool) -> tuple[QStaticText, float]:
    laid_out = QStaticText(" ".join(text.splitlines()))
    laid_out.setTextFormat(Qt.TextFormat.PlainText)
    laid_out.prepare(QTransform(), font(size, bold))
    return laid_out, laid_out.size().width()


@lru_cache(maxsize=256)
def _in_print(line: str, size: int, bold: bool) -> tuple[str, QFont, float]:
    face = print_font(size, bold)
    return line, face, QFontMetricsF(face).horizontalAdvance(line)
