"""Turns what a function paints into PNG, SVG or PDF."""

import hashlib
import re
from collections.abc import Callable

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from linexplorer_app.figures.size import Size
from linexplorer_app.plot.drawing.sketch import Sketch
from linexplorer_app.theme import LIGHT, colour

EMBEDDED_RATIO = 2.0  # pixels of an image of dense points, to one of the screen's
FONTS = "Inter, Helvetica, Arial, sans-serif"  # none wider than Inter, so that nothing collides

Paint = Callable[[Sketch, QRectF], None]


def as_image(paint: Paint, size: Size) -> QImage:
    image = QImage(*size.dots, QImage.Format.Format_RGB32)
    _paint_on(image, paint, size, size.density, size.density * size.zoom)
    # Only now, or Qt would set the type for that resolution.
    image.setDotsPerMeterX(per_metre := round(96 * size.density / 0.0254))
    image.setDotsPerMeterY(per_metre)
    return image


def as_png(image: QImage) -> bytes:
    """It may be called on any thread."""
    image.save(buffer := QBuffer(), "PNG")  # type: ignore[call-overload]
    return _content(buffer)


def as_svg(paint: Paint, size: Size, title: str, description: str) -> bytes:
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default cannot clip
    generator.setOutputDevice(buffer := QBuffer())
    generator.setResolution(96)
    generator.setSize(QSize(*map(round, size.pixels)))
    generator.setViewBox(QRectF(0, 0, *size.pixels))
    generator.setTitle(title)
    generator.setDescription(description)
    _paint_on(generator, paint, size)
    return _tidied(_content(buffer).decode(errors="replace"), size).encode()


def as_pdf(paint: Paint, size: Size, title: str) -> bytes:
    points, exactly = QSizeF(*size.pixels) * 72 / 96, QPageSize.SizeMatchPolicy.ExactMatch
    page = QPageSize(points, QPageSize.Unit.Point, "", exactly)
    return write_pdf(page, title, lambda writer: _paint_on(writer, paint, size))


def write_pdf(page: QPageSize, title: str, fill: Callable[[QPdfWriter], None]) -> bytes:
    """Its pages have no margins, and 96 units to the inch."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(96)
    writer.setPageSize(page)
    writer.setPageMargins(QMarginsF())
    writer.setTitle(title)
    writer.setCreator("linexplorer")
    fill(writer)
    return _content(buffer)


def _paint_on(
    device: QPaintDevice, paint: Paint, size: Size, density: float = 1.0, ratio: float = 0.0
) -> None:
    room = QRectF(0, 0, *(side / size.zoom for side in size.pixels))
    with QPainter(device) as painter:
        painter.scale(density * size.zoom, density * size.zoom)
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.fillRect(page := room.adjusted(0, 0, 1, 1), colour(LIGHT.paper))
        painter.setClipRect(page)
        paint(Sketch(painter, LIGHT, ratio or EMBEDDED_RATIO, is_figure=True), room)


def _content(buffer: QBuffer) -> bytes:
    return bytes(buffer.data().data())


def _tidied(svg: str, size: Size) -> str:
    """Only the tags are touched; Qt has escaped every < and > of the text between them."""
    # Several figures may stand in one web page, where their clips' names must differ.
    clip = f"clip-{hashlib.sha256(svg.encode()).hexdigest()[:8]}-"

    def tidy(found: re.Match[str]) -> str:
        tag = found[0].replace(' vector-effect="none"', "")
        if tag.startswith("<svg"):
            sides = f'width="{size.width:g}{size.unit}" height="{size.height:g}{size.unit}"'
            return re.sub(r'width="\S+" height="\S+"', f'{sides} font-family="{FONTS}"', tag)
        if tag.startswith("<image"):
            return tag.replace(' image-rendering="optimizeSpeed"', "")
        tag = re.sub(r'(font-family="[^"]*Math)"', r'\1, Times New Roman, serif"', tag)
        unneeded = r'\s+font-\w+="[^"]*"' if tag.startswith("<g") else r'\s+font-family="Inter"'
        return re.sub(r"clipPath(?=\d)", clip, re.sub(unneeded, "", tag))

    svg = re.sub(r"<[^>]*>", tidy, svg)
    svg = re.sub(r"<g [^>]*>\s*</g>\s*", "", svg)
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", "\ufffd", svg)  # XML forbids them
