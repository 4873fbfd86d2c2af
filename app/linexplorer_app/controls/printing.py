"""Writes a report as a web page, or sets it on the pages of a PDF. It may run on any thread."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QLocale, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QFont,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextDocument,
)

from linexplorer.errors import InputError
from linexplorer.export.atomic import replacing
from linexplorer.handover.report.blocks import Report
from linexplorer.handover.report.page import PRINT_WIDTH, Picture, as_html, pieces_to_print
from linexplorer.progress import Progress, unwatched
from linexplorer_app.theme import LIGHT, colour, font

REPORT_KINDS = {"Web page": ".html", "PDF document": ".pdf"}
MARGIN = 68
GAP, GAP_ABOVE_HEADING = 12, 26


def picture_kind(path: Path) -> str:
    """In which form a report of this name needs its plots."""
    kinds = {".html": "svg", ".htm": "svg", ".pdf": "png"}
    if path.suffix.lower() not in kinds:
        raise InputError(f"The name of a report ends in .html or .pdf; “{path.name}” does not.")
    return kinds[path.suffix.lower()]


def save_report(
    path: Path, report: Report, pictures: Mapping[str, Picture], progress: Progress = unwatched
) -> None:
    if path.suffix.lower() == ".pdf":
        content = _as_pdf(pieces_to_print(report, pictures), report.title, progress)
    else:
        content = as_html(report, pictures).encode(errors="replace")
    with replacing(path) as file:
        file.write(content)


def _as_pdf(pieces: Sequence[str], title: str, progress: Progress) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    is_letter = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    writer.setPageSize(QPageSize.PageSizeId.Letter if is_letter else QPageSize.PageSizeId.A4)
    writer.setPageMargins(QMarginsF())
    writer.setResolution(96)
    writer.setTitle(title)
    writer.setCreator("linexplorer")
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
    return bytes(buffer.data().data())


def _parts(piece: str, height: int) -> Iterator[tuple[QTextDocument, QRectF]]:
    """The whole of it, or a part for each page if it is longer than one."""
    document = QTextDocument()
    document.setDefaultFont(_font(12))
    document.setDocumentMargin(0)
    document.setUseDesignMetrics(True)
    document.setHtml(piece)
    document.setPageSize(QSizeF(PRINT_WIDTH, height))
    end = document.documentLayout().frameBoundingRect(document.rootFrame()).bottom()
    for top in range(0, document.pageCount() * height, height):
        yield document, QRectF(0, top, PRINT_WIDTH, min(height, end - top))


def _number_page(painter: QPainter, number: int, height: int) -> None:
    painter.setFont(_font(10))
    painter.setPen(colour(LIGHT.muted))
    foot = QRectF(0, height, PRINT_WIDTH, MARGIN)
    painter.drawText(foot, Qt.AlignmentFlag.AlignCenter, str(number))


def _font(size: int) -> QFont:
    result = QFont(font(size))
    result.unsetFeature(QFont.Tag("tnum"))  # or the digits could not be searched for or copied
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return result
