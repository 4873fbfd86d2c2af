"""Draws the plots of a report, and writes it as a web page or sets it on the pages of a PDF."""

import base64
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QLocale, QRectF, QSizeF, Qt, QUrl
from PySide6.QtGui import QImage, QImageReader, QPageSize, QPainter, QPdfWriter, QTextDocument

from linexplorer.document.study import Study
from linexplorer.errors import InputError
from linexplorer.export.atomic import replacing
from linexplorer.handover.report.blocks import WIDE, Report
from linexplorer.handover.report.page import PRINT_WIDTH, Picture, as_html, pieces_to_print
from linexplorer.progress import Progress, part_of, unwatched
from linexplorer_app.figures.formats import write_pdf
from linexplorer_app.figures.offstage import pictures_of
from linexplorer_app.figures.size import Size
from linexplorer_app.theme import LIGHT, colour, print_font

REPORT_KINDS = {"Web page": ".html", "PDF document": ".pdf"}
MARGIN = 68
GAP, GAP_ABOVE_HEADING = 12, 26


def picture_kind(path: Path) -> str:
    """In which form a report of this name needs its plots."""
    kinds = {".html": "svg", ".htm": "svg", ".pdf": "png"}
    if path.suffix.lower() not in kinds:
        raise InputError(f"The name of a report ends in .html or .pdf; “{path.name}” does not.")
    return kinds[path.suffix.lower()]


def draw_for_report(
    study: Study, report: Report, kind: str, progress: Progress = unwatched
) -> dict[str, Picture]:
    """Without the user's own line, which is no part of the result."""
    study = replace(study, document=replace(study.document, guess=None))
    pictures: dict[str, Picture] = {}
    zoom = PRINT_WIDTH / WIDE[0] if kind == "png" else 1.0  # no more dots than the page needs
    for done, (name, (width, height)) in enumerate(report.views.items()):
        size = Size(zoom * width / 96, zoom * height / 96, "in", zoom)
        part = part_of(progress, done, len(report.views))
        pictures |= pictures_of(study, [name], kind, size, progress=part)
    return pictures


def save_report(
    path: Path, report: Report, pictures: Mapping[str, Picture], progress: Progress = unwatched
) -> None:
    """It may run on any thread."""
    if path.suffix.lower() == ".pdf":
        fill = partial(_set_pages, pieces_to_print(report, pictures), progress)
        content = write_pdf(_paper(), report.title, fill)
    else:
        content = as_html(report, pictures).encode(errors="replace")
    with replacing(path) as file:
        file.write(content)


def _paper() -> QPageSize:
    is_letter = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    return QPageSize(QPageSize.PageSizeId.Letter if is_letter else QPageSize.PageSizeId.A4)


def _set_pages(pieces: Sequence[str], progress: Progress, writer: QPdfWriter) -> None:
    height = writer.height() - 2 * MARGIN
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.translate((writer.width() - PRINT_WIDTH) / 2, MARGIN)
        pages, y = 1, 0.0
        _number_page(painter, pages, height)
        for done, piece in enumerate(pieces):
            progress(done / len(pieces))
            y += (GAP_ABOVE_HEADING if "<h2>" in piece else GAP) * bool(y)
            for document, part in _parts(piece, height):
                if y + part.height() > height:
                    writer.newPage()
                    pages, y = pages + 1, 0.0
                    _number_page(painter, pages, height)
                painter.save()
                painter.translate(0, y - part.top())
                document.drawContents(painter, part)
                painter.restore()
                y += part.height()


class _Piece(QTextDocument):
    def loadResource(self, kind: int, address: QUrl | str) -> QImage:
        """Qt would decode the picture under the interpreter lock, and so hold the window."""
        buffer = QBuffer()
        buffer.setData(base64.b64decode(QUrl(address).path().partition(",")[2]))
        image = QImageReader(buffer).read()
        self.addResource(kind, address, image)
        return image


def _parts(piece: str, height: int) -> Iterator[tuple[QTextDocument, QRectF]]:
    """The whole of it, or a part for each page if it is longer than one."""
    document = _Piece()
    document.setDefaultFont(print_font(12))
    document.setDocumentMargin(0)
    document.setUseDesignMetrics(True)
    document.setHtml(piece)
    document.setPageSize(QSizeF(PRINT_WIDTH, height))
    end = document.documentLayout().frameBoundingRect(document.rootFrame()).bottom()
    for top in range(0, document.pageCount() * height, height):
        yield document, QRectF(0, top, PRINT_WIDTH, min(height, end - top))


def _number_page(painter: QPainter, number: int, height: int) -> None:
    painter.setFont(print_font(10))
    painter.setPen(colour(LIGHT.muted))
    foot = QRectF(0, height, PRINT_WIDTH, MARGIN)
    painter.drawText(foot, Qt.AlignmentFlag.AlignCenter, str(number))
