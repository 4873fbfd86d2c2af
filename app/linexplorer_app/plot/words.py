"""Text in a plot. It is always plain: nothing that a user wrote is ever read as markup."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF, QStaticText, QTransform

from linexplorer_app.theme import font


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

    def shrunk(self, width: float, least: int) -> "Words":
        """In smaller type, if that is what it takes to fit."""
        if self.width <= width:
            return self
        return self._replace(size=max(int(self.size * width / self.width), min(least, self.size)))

    def elided(self, width: float) -> "Words":
        return self if self.width <= width else _elided(self, round(width))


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
