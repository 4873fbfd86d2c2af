"""What a report says, read back from its page. The plots are tested with the application."""

import re
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest

from linexplorer.data.generator import Recipe
from linexplorer.document import cells, columns
from linexplorer.document.document import Document
from linexplorer.document.opening import open_path
from linexplorer.document.split import Split
from linexplorer.document.study import Study
from linexplorer.handover.report import compose_report
from linexplorer.handover.report.page import as_html
from tests.backend.handover.analyses import ANALYSES, AWKWARD, X, write_files
from tests.samples import sample_path


class Page(HTMLParser):
    def __init__(self, document):
        super().__init__()
        self.tags, self.texts = set(), []
        self.study = Study.of(document)
        self.source = as_html(compose_report(self.study), {})
        self.feed(self.source.partition("</style>")[2])
        self.text = " ".join(filter(None, map(str.strip, self.texts)))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, text):
        self.texts.append(text)

    def rows_after(self, lead):
        listed = re.search(rf"{re.escape(lead)}: (?:see which )?[Rr]ows? ([\d–, ]+)\.", self.text)[
            1
        ]
        ends = ([*map(int, part.split("–"))] for part in listed.split(", "))
        return [row for each in ends for row in range(each[0], each[-1] + 1)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    write_files(folder := tmp_path_factory.mktemp("private"))
    return folder


@pytest.mark.parametrize("name", ANALYSES)
def test_every_analysis_has_a_report_that_names_no_folder(name, folder):
    page = Page(ANALYSES[name](folder))
    assert page.study.fit.formula in page.text
    assert folder.name not in page.source
    assert not re.search(r"\bnan\b|= –", page.text)


def test_the_result_in_words():
    text = Page(open_path(Path(sample_path("cars")), "dist ~ speed")[0]).text
    assert "accounts for 65.1% of the variation in dist" in text
    assert "dist is on average higher by 3.93 (95% interval 3.10 to 4.77)" in text
    assert "every row was used as it was loaded" in text
    assert "altered" not in text


def test_a_coefficient_in_an_interaction_is_not_read_by_itself(folder):
    text = Page(ANALYSES["y ~ x * g + h"](folder)).text
    assert "Where h is on rather than off" in text
    assert "Where x is" not in text


def test_the_checks_doubt_what_is_wrong_and_nothing_else():
    def findings(**settings):
        page = Page(Document.generated(Recipe(n=400, seed=2, **settings), "A line"))
        return [text for text in page.texts if text.startswith("Doubtful")]

    assert findings() == []
    assert "changes with the predictors" in findings(noise_kind="growing with x")[0]


def test_every_row_that_was_touched_is_disclosed(folder):
    page = Page(ANALYSES["edited"](folder))
    study = page.study
    assert "The data have been altered" in page.text
    assert page.rows_after("2 rows added") == [61, 62]
    assert page.rows_after("2 rows moved or edited in dose in mg") == [2, 5]
    assert f"2 dose in mg {X[1]} 12.5" in page.text
    assert "x was renamed dose in mg" in page.text
    unused = [
        *page.rows_after("6 rows deleted"),
        *page.rows_after("filtered out for not meeting z > -1.5"),
        *page.rows_after("2 rows excluded with no reason given"),
        *page.rows_after('1 row excluded (“spilt\n"); quit()”)'),
        *page.rows_after("(20% drawn at random with seed 3)"),
        *page.rows_after("because dose in mg is missing"),
    ]
    assert sorted([*unused, *study.fit.row]) == list(range(1, 63))


def test_very_many_rows_are_disclosed_in_little_room():
    document = Document.generated(Recipe(n=100_000), "Many")
    document = cells.with_cells(document, np.arange(50_000), {"y": np.array(0.0)})
    document = document.with_edits(document.edits.excluding(np.arange(0, 30_000, 3), "odd"))
    page = Page(replace(columns.with_filters(document, ["x > 0.5"]), split=Split()))
    assert page.rows_after("50,000 rows moved or edited in y") == list(range(1, 50_001))
    assert page.rows_after("(“odd”)") == list(range(1, 30_001, 3))
    assert len(page.source) < 200_000


def test_names_stay_text(folder):
    page = Page(ANALYSES["awkward"](folder))
    for name in AWKWARD:
        assert name in page.texts
    assert "<b>x</b>" not in page.source


def test_the_subtitle_names_the_weights():
    plain = open_path(Path(sample_path("cars")), "dist ~ speed")[0]
    weighted = replace(plain, model=plain.model.with_weights("1/speed", plain.source.table))
    assert "Least squares · weights 1/speed ·" in Page(weighted).text
    assert "· weights" not in Page(plain).text
