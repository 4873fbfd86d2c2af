"""A report as one HTML page that loads nothing. This is the only place that writes markup.

The markup is kept to what Qt can also set, for a PDF.
"""

import base64
import re
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from importlib import resources
from typing import NamedTuple, Protocol

from linexplorer.handover.report.blocks import (
    HALF,
    WIDE,
    Facts,
    Paragraph,
    Plots,
    Report,
    RowList,
    Sentences,
    Tabled,
)
from linexplorer.handover.rows import runs

PRINT_WIDTH = 640
RUNS_IN_LINE = 60
MOST_RUNS_ON_SCREEN, MOST_RUNS_IN_PRINT = 50_000, 3000
"""A tenth of that is listed of rows that follow from a rule."""
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


class Picture(Protocol):
    @property
    def title(self) -> str: ...

    @property
    def content(self) -> bytes:
        """SVG for the screen, and PNG for print."""


def as_html(report: Report, pictures: Mapping[str, Picture]) -> str:
    head = [
        '<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        _text("title", report.title),
        _style("report.css"),
    ]
    body = _around("body", _Writer(pictures, for_print=False).pieces(report))
    return "\n".join(
        ["<!DOCTYPE html>", '<html lang="en">', _around("head", head), body, "</html>"]
    )


def pieces_to_print(report: Report, pictures: Mapping[str, Picture]) -> list[str]:
    """Small pages of rich text, to be set one under another and each kept whole if it can be."""
    style = _style("report-print.css")
    pieces = _Writer(pictures, for_print=True).pieces(report)
    return [f"{style}<body>{piece}</body>" for piece in pieces]


class _Writer(NamedTuple):
    pictures: Mapping[str, Picture]
    for_print: bool

    def pieces(self, report: Report) -> Iterator[str]:
        """A heading stays with what follows it, and a remark with what it is about."""
        yield _text("h1", report.title) + _text("p", report.subtitle, "subtitle")
        if report.caution:
            yield self._block(Paragraph(report.caution, "caution"))
        for section in report.sections:
            pieces: list[str] = []
            for block in section.blocks:
                if isinstance(block, Plots):
                    pieces += self._plots(block)
                elif pieces and isinstance(block, Paragraph) and block.role == "remark":
                    pieces[-1] += self._block(block)
                else:
                    pieces.append(self._block(block))
            if pieces:
                yield from [_text("h2", section.title) + pieces[0], *pieces[1:]]
        if not self.for_print:
            yield _text("p", "Made with linexplorer.", "colophon")

    def _block(self, block: Paragraph | Sentences | Facts | Tabled | RowList) -> str:
        match block:
            case Paragraph(role="equation" | "caution"):
                return _table([_around("tr", [_text("td", block.text)])], block.role)
            case Paragraph():
                return _text("p", block.text, block.role)
            case Sentences():
                return _around("ul", (_text("li", item) for item in block.items))
            case Facts():
                rows = ([_text("th", k), _text("td", v)] for k, v in block.values.items())
                lines = _table((_around("tr", cells) for cells in rows), "facts")
                return lines.replace("<th>", '<th width="22%">')
            case Tabled():
                return _text("h3", block.caption) * bool(block.caption) + self._tabled(block)
            case RowList():
                return self._row_list(block)

    def _tabled(self, block: Tabled) -> str:
        def line(tag: str, cells: Iterable[str]) -> str:
            kinds = ("number" * bool(j and not block.is_prose) for j in range(len(table.header)))
            return f"<tr>{''.join(map(_text, [tag] * len(table.header), cells, kinds))}</tr>"

        table = block.table
        head = _around("thead", [line("th", table.header)])
        lines = _table([head, *(line("td", row) for row in table.rows)], "ruled")
        return lines if self.for_print else _around("div", [lines], "scrolling")

    def _row_list(self, block: RowList) -> str:
        most = MOST_RUNS_IN_PRINT if self.for_print else MOST_RUNS_ON_SCREEN
        shown = runs(block.numbers)[: most // 10 if block.follows_rule else most]
        text = ", ".join(str(a) if a == b else f"{a}–{b}" for a, b in shown)
        if more := int((block.numbers > shown[-1][1]).sum()):
            where = "" if block.follows_rule else "; the exported script lists them all"
            text += f" and {more:,} more{where}"
        lead = _text("b", block.lead + ":")
        if len(shown) <= RUNS_IN_LINE:
            return f"<p>{lead} row{'s' * (len(block.numbers) > 1)} {text}.</p>"
        listed = _text("p", f"Rows {text}.", "remark")
        if self.for_print:
            return f"<p>{lead}</p>{listed}"
        return f"<details><summary>{lead} see which</summary>{listed}</details>"

    def _plots(self, block: Plots) -> Iterator[str]:
        pictures = [self.pictures[name] for name in block.views if name in self.pictures]
        figures = [self._figure(picture, block.is_wide) for picture in pictures]
        if self.for_print:
            for k in range(0, len(figures), across := 1 if block.is_wide else 2):
                yield _table([_around("tr", figures[k : k + across])], "plots")
        elif figures:
            yield _around("div", figures, "wide plots" if block.is_wide else "plots")

    def _figure(self, picture: Picture, is_wide: bool) -> str:
        if not self.for_print:
            drawing = re.sub(r"^<\?xml[^>]*>\s*", "", picture.content.decode())
            return _around("figure", [_text("figcaption", picture.title), drawing])
        (width, height), share = (WIDE, 1.0) if is_wide else (HALF, 0.5)
        room = round(share * PRINT_WIDTH) - 4
        source = f"data:image/png;base64,{base64.b64encode(picture.content).decode()}"
        image = f'<img src="{source}" width="{room}" height="{room * height // width}">'
        return f'<td width="{share:.0%}">{_text("b", picture.title)}<br>{image}</td>'


def _style(name: str) -> str:
    rules = (resources.files("linexplorer_resources") / name).read_text(encoding="utf-8")
    return _around("style", [rules])


def _text(tag: str, text: str, kind: str = "") -> str:
    safe = escape(re.sub("[\x00-\x08\x0b-\x1f\x7f]", "\ufffd", text))
    return f"{_opening(tag, kind)}{safe}</{tag}>"


def _around(tag: str, children: Iterable[str], kind: str = "") -> str:
    return "\n".join([_opening(tag, kind), *children, f"</{tag}>"])


def _opening(tag: str, kind: str) -> str:
    return f'<{tag} class="{kind}">' if kind else f"<{tag}>"


def _table(rows: Iterable[str], kind: str) -> str:
    return "\n".join([f'<table class="{kind}" width="100%" cellspacing="0">', *rows, "</table>"])
