"""Sets mathematics as outlines, which paint sharply at any size and on any device.

The LaTeX is only parsed: nothing in it can run a program, or read a file or an address.
"""

import html
import re
import time
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from importlib import import_module, resources
from types import ModuleType
from xml.etree.ElementTree import Element

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QPainter,
    QPainterPath,
    QPainterPathStroker,
    QTransform,
)

EM = 100  # everything is laid out at this size, and scaled
LIBRARIES = "latex2mathml.converter", "ziafont", "ziamath"
LONGEST, MOST_WORK, TALLEST = 2000, 4000, 40 * EM
MACROS = re.compile(r"\\(def|newcommand|newenvironment)(?![a-zA-Z])")  # they can expand for ever
WIDE_HAT = r'(<mover accent="true">(?:(?!<mo[ >]).)*)<mo>&#x00302;'
VAST = re.compile(r"[-+]?(\d{3,}|[\d.]+e[-+]?\d)[\d.]*[a-z ]*")  # a bracket is built piece by piece


@dataclass(frozen=True, eq=False)
class Typeset:
    outline: QPainterPath
    """From the left end of the baseline."""
    width: float
    ascent: float
    descent: float

    @property
    def height(self) -> float:
        return self.ascent + self.descent

    def paint(self, painter: QPainter, left: float, baseline: float, colour: QColor | str) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillPath(self.outline.translated(left, baseline), QColor(colour))

    def scaled(self, factor: float) -> "Typeset":
        outline = QTransform.fromScale(factor, factor).map(self.outline)
        return Typeset(outline, *(factor * x for x in (self.width, self.ascent, self.descent)))


@lru_cache(maxsize=1024)
def typeset(latex: str, size: float, inline: bool = False) -> Typeset:
    """A formula at `size` pixels to the em. What cannot be set comes out as it was written."""
    try:
        return _set(latex, inline).scaled(size / EM)
    except Exception:  # the parser and the typesetter raise errors of every kind
        return plain(latex[:LONGEST], size)


@lru_cache(maxsize=1024)
def plain(text: str, size: float) -> Typeset:
    """Text in the type of the formulas, never read as LaTeX."""
    text, outline = " ".join(text.splitlines()), _empty()
    outline.addText(0, 0, maths_font(EM), text)
    return _measured(outline, QFontMetricsF(maths_font(EM)).horizontalAdvance(text)).scaled(
        size / EM
    )


def load() -> None:
    """Imports the typesetter, which is slow. It may be called on any thread."""
    for name in LIBRARIES:
        _library(name)


def is_loaded() -> bool:
    return _library.cache_info().currsize >= len(LIBRARIES)


def prepare(formulas: Iterable[str], size: float, seconds: float) -> bool:
    """Sets inline formulas ahead of their use. If time runs out first, call it again."""
    deadline = time.perf_counter() + seconds
    steps: list[Callable[[], object]] = [partial(_library, name) for name in LIBRARIES]
    for step in steps + [partial(typeset, latex, size, True) for latex in formulas]:
        if time.perf_counter() > deadline:
            return False
        step()
    return True


@cache
def maths_font(size: int) -> QFont:
    font = QFont(_family())
    font.setPixelSize(size)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return font


@cache
def _library(name: str) -> ModuleType:
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # its own affair
        return import_module(name)


@cache
def _family() -> str:
    file = resources.files(_library("ziamath")) / "fonts" / "STIXTwoMath-Regular.ttf"
    QFontDatabase.addApplicationFontFromData(file.read_bytes())
    return "STIX Two Math"


@lru_cache(maxsize=1024)
def _set(latex: str, inline: bool) -> Typeset:
    ziamath = _library("ziamath")
    if not _is_modest(latex):
        raise ValueError("It would take too long to set.")
    ziamath.config.svg2 = False  # each glyph as a path of its own
    formula = ziamath.Math(_mathml(latex, inline), size=EM)
    outline = _empty()
    for shape in formula.drawon(Element("svg")):
        outline.addPath(_outline(shape))
    result = _measured(outline, max(formula.node.xadvance(), outline.boundingRect().right()))
    if result.height > TALLEST:
        raise ValueError("It is too large to show.")
    return result


def _mathml(latex: str, inline: bool) -> str:
    def mended(words: re.Match[str]) -> str:
        """The converter leaves escapes in, and markup unescaped."""
        return html.escape(re.sub(r"\\([#$%&_])", r"\1", html.unescape(words[0])))

    latex = re.sub(r"\\[lr]?vert", "|", re.sub(r"\\[lr]?Vert", r"\\|", latex))  # or they vanish
    latex = re.sub(r"(\\hat\{\\?[a-zA-Z]+\})_", r"\1\\vphantom{x}_", latex)  # or it hangs too low
    mathml = re.sub(
        r"(?<=<mtext>).*?(?=</mtext>)", mended, _library("ziamath.tex").tex2mml(latex, inline)
    )
    return re.sub(WIDE_HAT, r'\1<mo stretchy="false">ˆ', mathml)


def _is_modest(latex: str) -> bool:
    if len(latex) > LONGEST or MACROS.search(latex):
        return False
    root = _library("latex2mathml.converter").convert_to_element(latex)
    settings = (value for element in root.iter() for value in element.attrib.values())
    return _work(root) <= MOST_WORK and not any(map(VAST.fullmatch, settings))


def _work(element: Element) -> int:
    """A row's contents are laid out twice, so the time doubles with each level of nesting."""
    return (1 + (element.tag in ("mrow", "mtd", "math"))) * sum(map(_work, element)) + 1


def _outline(shape: Element) -> QPainterPath:
    """Of an SVG rectangle or path."""
    path = _empty()
    if shape.tag == "rect":
        path.addRect(*(float(shape.attrib[key]) for key in ("x", "y", "width", "height")))
    steps = {"M": path.moveTo, "L": path.lineTo, "Q": path.quadTo, "Z": path.closeSubpath}
    for step, numbers in re.findall(r"([A-Z])([^A-Z]*)", shape.get("d", "")):
        steps[step](*map(float, numbers.split()))  # type: ignore[operator]
    if width := shape.get("stroke-width"):
        stroker = QPainterPathStroker()
        stroker.setWidth(float(width))
        return stroker.createStroke(path)
    return path


def _empty() -> QPainterPath:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    return path


def _measured(outline: QPainterPath, width: float) -> Typeset:
    ink = outline.boundingRect()
    return Typeset(outline, width, max(-ink.top(), 0), max(ink.bottom(), 0))
