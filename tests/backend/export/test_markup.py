import csv
import html
import io
import re
import shutil
import subprocess

import numpy as np
import pytest
from markdown_it import MarkdownIt

import linexplorer as lx
from linexplorer.export import markup
from linexplorer.export.tables import TextTable, checks_table, coefficient_table
from tests.backend.handover.analyses import AWKWARD
from tests.samples import sample

NAMES = [*AWKWARD, "two\nlines", "[a](b)", "www.a.org", "&amp;", "1,000", "--"]
TABLE = TextTable(["Term", "=A1"], [[name, "−1,234.5"] for name in NAMES])


def awkward_fit():
    rng = np.random.default_rng(0)
    data = {name: rng.normal(size=30) for name in ["y", *AWKWARD[:6]]}
    return lx.fit("y ~ .", data | {"g": ["`a`", "[b]\\"] * 15})


def test_a_spreadsheet_gets_numbers_and_text_that_it_will_not_run():
    header, *rows = csv.reader(io.StringIO(markup.table_as_cells(TABLE)), "excel-tab")
    assert header == ["Term", "'=A1"]
    assert [name for name, _ in rows] == ["'=1+1" if name == "=1+1" else name for name in NAMES]
    assert {value for _, value in rows} == {"-1234.5"}


def test_markdown_renders_as_the_same_text():
    page = MarkdownIt().enable("table").render(markup.table_as_markdown(TABLE))
    cells = re.findall(r"<td[^>]*>([^<]*)</td>", page)
    assert list(map(html.unescape, cells)) == [cell for row in TABLE.rows for cell in row]


def test_the_labels_of_coefficients_are_the_names_as_written():
    labels = [row[0] for row in coefficient_table(awkward_fit().inference, 4).rows]
    assert labels[1:-1] == AWKWARD[:6]
    assert labels[-1] in ("g`a`", "g[b]\\")


def test_latex_sets_numbers_as_mathematics():
    table = TextTable(["", "p"], [["[a]", "−1.5e−09"], ["a & b", "12,345"], ["χ²", "–"]])
    assert markup.table_as_latex(table).splitlines()[4:7] == [
        r"{}[a] & $-1.5\times10^{-9}$ \\",
        r"a \& b & $12{,}345$ \\",
        r"$\chi$$^{2}$ & – \\",
    ]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_latex_compiles_to_the_same_text(tmp_path):
    fit = awkward_fit()
    tables = coefficient_table(fit.inference, 4), checks_table(fit, 4)
    body = "\n\n".join(
        [*map(markup.table_as_latex, tables), markup.equation_as_latex(fit.inference)]
    )
    preamble = r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{times}\begin{document}"
    (tmp_path / "a.tex").write_text(f"{preamble}\n{body}\n\\end{{document}}", encoding="utf-8")
    subprocess.run(
        ["pdflatex", "-halt-on-error", "a"], cwd=tmp_path, check=True, capture_output=True
    )
    text = subprocess.check_output(["pdftotext", tmp_path / "a.pdf", "-"], text=True)
    for name in AWKWARD[:6]:
        assert "".join(text.split()).count(name.replace(" ", "")) == 2, name


def test_the_equation_gives_each_error_to_two_digits():
    inference = lx.fit("dist ~ speed", sample("cars")).inference
    assert markup.equation_as_text(inference) == "fitted dist = (−17.6 ± 6.8) + (3.93 ± 0.42) speed"
    assert markup.equation_as_latex(inference) == (
        r"$\widehat{\textrm{dist}} = (-17.6 \pm 6.8) + (3.93 \pm 0.42)\,\textrm{speed}$"
    )


def test_the_equation_still_predicts_when_its_terms_cancel():
    t = 1.7e9 + 60 * np.arange(50.0)
    fit = lx.fit("y ~ t", {"t": t, "y": (t - t[0]) / 100 + np.sin(t)})
    text = markup.equation_as_text(fit.inference).replace("−", "-").replace(",", "")
    intercept, slope = map(float, re.findall(r"\((\S+) ±", text))
    assert np.abs(intercept + slope * t - fit.fitted).max() < fit.sigma
