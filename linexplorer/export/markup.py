"""Tables and the fitted equation, to be pasted into a spreadsheet, Markdown or LaTeX."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterable, Sequence

from linexplorer.analysis.inference import Inference
from linexplorer.export import latex
from linexplorer.export.cells import as_cell, as_text
from linexplorer.export.equation import digits_needed
from linexplorer.export.tables import TextTable
from linexplorer.model.symbols import symbol
from linexplorer.wording import number

CELLS = "spreadsheet cells"

_NUMBER = re.compile(r"([<+−]?[\d,]+\.?\d*)(?:e([+−])0*(\d+))?")
_SYMBOLS = {"σ̂": r"\hat\sigma", "χ": r"\chi", "λ": r"\lambda", "∞": r"\infty", "−": "-"}


def as_cells(rows: Iterable[Sequence[str]]) -> str:
    """Separated by tabs, and quoted where a spreadsheet would otherwise split or join them."""
    csv.writer(text := io.StringIO(), "excel-tab", lineterminator="\n").writerows(rows)
    return text.getvalue().removesuffix("\n")


def table_as_cells(table: TextTable) -> str:
    rows = ([as_text(name), *map(as_cell, values)] for name, *values in table.rows)
    return as_cells([[*map(as_text, table.header)], *rows])


def table_as_markdown(table: TextTable) -> str:
    header, *rows = ([markdown(cell) for cell in row] for row in (table.header, *table.rows))
    widths = [max(3, *map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    return "\n".join(
        f"| {' | '.join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])} |"
        for name, *cells in (header, rule, *rows)
    )


def table_as_latex(table: TextTable) -> str:
    """It needs no package."""

    def line(cells: list[str]) -> str:
        guard = "{}" * cells[0].startswith(("[", "*"))  # or the \\ above would take it as an option
        return guard + " & ".join(cells) + r" \\"

    rows = (line([_words(name), *map(_cell, values)]) for name, *values in table.rows)
    opening = rf"\begin{{tabular}}{{l{'r' * (len(table.header) - 1)}}}"
    header = line([*map(_words, table.header)])
    return "\n".join([opening, r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}"])


def markdown(text: str) -> str:
    r"""
    >>> print(markdown("<b>x</b> | 50%_\\"))
    \<b\>x\</b\> \| 50%\_\\
    """
    escaped = re.sub(r"[\\`*_\[\]<>|&~$#]|:(?=//)|(?<=www)\.", r"\\\g<0>", text)
    return re.sub("[\r\n\t]", lambda found: f"&#{ord(found[0])};", escaped)


def equation_as_text(inference: Inference) -> str:
    """Such as: fitted dist = (−17.6 ± 6.8) + (3.93 ± 0.42) speed. The ± is one standard error."""
    right = _sum(inference, str, " ± ", lambda name: f" {name}")
    return f"fitted {inference.fit.model.response.label} = {right}"


def equation_as_markdown(inference: Inference) -> str:
    return markdown(equation_as_text(inference))


def equation_as_latex(inference: Inference) -> str:
    right = _sum(inference, _figure, r" \pm ", lambda name: rf"\,\textrm{{{_words(name)}}}")
    left = rf"\widehat{{\textrm{{{_words(inference.fit.model.response.label)}}}}}"
    return f"${left} = {right.replace('−', '-')}$"


TABLE_FORMS: dict[str, Callable[[TextTable], str]] = {
    CELLS: table_as_cells,
    "Markdown": table_as_markdown,
    "LaTeX": table_as_latex,
}
EQUATION_FORMS: dict[str, Callable[[Inference], str]] = {
    "text": equation_as_text,
    "Markdown": equation_as_markdown,
    "LaTeX": equation_as_latex,
}


def _sum(
    inference: Inference, figure: Callable[[str], str], between: str, times: Callable[[str], str]
) -> str:
    fit, text = inference.fit, ""
    least = digits_needed(fit.ordinary)
    for column, b, se in zip(fit.design.columns, fit.coef, inference.se, strict=True):
        if math.isnan(b):
            continue
        sign = (" − " if b < 0 else " + ") if text else ""
        size = " ".join(map(figure, _rounded(abs(b) if text else b, se, least)))
        size = f"({size.replace(' ', between)})" if " " in size else size
        name = symbol(fit.design, column)
        text += sign + size + (times(name) if name else "")
    return text or "0"


def _rounded(b: float, se: float, least: int) -> list[str]:
    """The error to two digits, and the estimate as far, or further where large terms cancel."""
    if not 0 < se < math.inf:
        return [number(b, least + 1) if b else "0"]
    digits = 2 + math.floor(math.log10(abs(b) or se)) - int(f"{se:.1e}".partition("e")[2])
    if digits < 2 and least == 3:
        return [number(b, 2, like=se), number(se, 2)]
    return [number(b, min(max(digits, least if least > 3 else 2), 16)), number(se, 2)]


def _cell(text: str) -> str:
    return f"${_figure(text)}$" if _NUMBER.fullmatch(text) else _words(text)


def _figure(text: str) -> str:
    """A number as `wording.number` writes it, in math mode."""
    found = _NUMBER.fullmatch(text)
    if found and found[3]:
        text = rf"{found[1]}\times10^{{{found[2].strip('+')}{found[3]}}}"
    return text.replace("−", "-").replace(",", "{,}").replace("∞", r"\infty")


def _words(text: str) -> str:
    """Escaped, and with the program's own signs in a form that pdfLaTeX too can set."""
    text = re.sub("-(?=-)", "-{}", latex.escape(text))
    text = latex.SCRIPTS.sub(lambda found: f"${latex.script(found[0])}$", text)
    return re.sub("|".join(_SYMBOLS), lambda found: f"${_SYMBOLS[found[0]]}$", text)
