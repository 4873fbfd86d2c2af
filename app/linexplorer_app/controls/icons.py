"""Icons from the Phosphor font, in the colours of a theme.

The font is QtAwesome's copy, which is slow to import, cut down by fontTools' `pyftsubset` to the
characters in Phosphor.json: those whose names have no suffix for a weight, such as "-bold".
"""

import json
from functools import cache
from importlib import resources

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap

from linexplorer_app.theme import Theme

FONTS = resources.files("linexplorer_resources") / "fonts"


def phosphor(name: str, theme: Theme) -> QIcon:
    return QIcon(_Glyph(chr(_codes()[name]), theme))


@cache
def _codes() -> dict[str, int]:
    QFontDatabase.addApplicationFontFromData((FONTS / "Phosphor.ttf").read_bytes())
    return dict(json.loads((FONTS / "Phosphor.json").read_bytes()))


class _Glyph(QIconEngine):
    def __init__(self, character: str, theme: Theme) -> None:
        super().__init__()
        self._character, self._theme = character, theme

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        font = QFont("Phosphor")
        font.setPixelSize(round(0.875 * rect.height()))
        font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        painter.save()
        painter.setFont(font)
        is_disabled = mode == QIcon.Mode.Disabled
        painter.setPen(QColor(self._theme.faint if is_disabled else self._theme.ink))
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, self._character)
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, pixmap.rect(), mode, state)
        return pixmap
