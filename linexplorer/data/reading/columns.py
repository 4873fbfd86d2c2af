"""Decides whether a column of cells holds numbers, dates or labels, and builds it."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import polars as pl

from linexplorer.arrays import Vector
from linexplorer.data.levels import distinct, places_of, sorted_levels
from linexplorer.data.reading import numbers
from linexplorer.data.reading.cells import (
    ACCOUNTING_ZERO,
    CENSORED,
    DATE,
    MISSING,
    MISSING_LABELS,
    NUMBER,
)
from linexplorer.data.reading.clocks import are_clock_times, parse_clock_times
from linexplorer.data.reading.dates import parse_dates
from linexplorer.data.reading.missing import ask_about_codes, without_codes
from linexplorer.data.reading.options import ReadOptions
from linexplorer.data.reading.periods import PERIOD, may_lack_year
from linexplorer.data.table import Column
from linexplorer.data.twins import case_note
from linexplorer.errors import Question

ANY_NUMBER = "|".join(NUMBER.values())
_names_rows = re.compile(
    r"(?i:(.*[ _.])?id|id[ _.].*|row[ _.]?names?|name|label|unnamed: 0|\.\.\.1)|.*[a-z]I[dD]"
).fullmatch
_counts_rows = re.compile(
    r"(?i)#|(index|idx|row|obs|observation|case|record|subject|no|nr|s[lr]?\.? ?no|serial)"
    r"([ _.]?(no|nr|num|number))?\.?"
).fullmatch


def kind_of_column(cells: pl.Series) -> str:
    """Number, date or text. A few stray cells do not turn numbers into labels."""
    if cells.dtype != pl.String:
        return "number"
    present = numbers.spread_sample(cells)
    present = present.filter(~present.str.contains(MISSING))
    if present.is_empty():
        present = cells.filter(~cells.str.contains(MISSING))
    if present.is_empty():
        return "text" if cells.drop_nulls().n_unique() > 1 else "number"
    if not present.str.contains("(?i)[0-9∞]|inf").any():  # the patterns are slow to compile
        return "text"
    if (
        present.str.contains("(?i)^(set|gen|out|mag)[- ]").all()
        and present.str.head(3).n_unique() == 1
    ):
        return "text"  # Set 2001 is a label, unless other months stand beside it
    for kind, pattern in ("number", ANY_NUMBER), ("date", f"{DATE}|{PERIOD}"):
        fits = present.str.contains(pattern)
        if fits.any() and _are_strays(present.filter(~fits), present.filter(fits)):
            return kind
    return "number" if are_clock_times(cells) else "text"


def _are_strays(others: pl.Series, values: pl.Series) -> bool:
    words = others.filter(~others.str.contains(CENSORED))
    if len(words) > len(values) or words.n_unique() > max(3, len(values) / 4):
        return False
    # 0, 1, 2 and “3+”, each many times over, are the levels of a category.
    few_levels = values.n_unique() <= min(6, len(values) / 3)
    return not (few_levels and len(words) >= max(3 * words.n_unique(), len(values) / 10, 1))


@dataclass
class Typist:
    """Builds the columns of one file, and gathers notes on what it assumed."""

    options: ReadOptions
    separator: str
    notes: list[str]

    def numbers(
        self, name: str, cells: pl.Series, evidence: numbers.Evidence, in_file: Collection[str]
    ) -> Column:
        if cells.dtype != pl.String:
            return self._number_column(name, _vector(cells))
        if are_clock_times(cells):
            self.notes.append(f"Times in “{name}” are numbers: 12:30 is 12.5")
            return Column(_vector(parse_clock_times(cells)))
        if (zeros := cells.str.contains(ACCOUNTING_ZERO)).any():
            self.notes.append(f"A dash beside a currency sign in “{name}” is 0")
            cells = cells.zip_with(~zeros, cells.str.replace(r"\s*-\s*", "0"))
        chosen = self.options.decimal_mark
        mark, question = numbers.choose_mark(name, evidence, in_file, chosen, self.separator)
        parsed = numbers.parse_numbers(cells, mark)
        unit, notes = numbers.describe(name, cells.filter(parsed.is_not_nan()), mark)
        if not question:
            self.notes += notes
        strays = _strays(cells, parsed, question)
        return self._number_column(name, _vector(parsed), unit, strays, question)

    def _number_column(
        self,
        name: str,
        values: Vector,
        unit: str = "",
        strays: dict[int, str] | None = None,
        question: Question | None = None,
    ) -> Column:
        values = without_codes(values, self.options)
        question = question or ask_about_codes(name, values, self.options)
        return Column(values, unit=unit, strays=strays or {}, question=question)

    def dates(self, name: str, cells: pl.Series, is_chosen: bool = True) -> Column:
        days, notes, question = parse_dates(name, cells, self.options.date_order)
        if not (question or is_chosen) and may_lack_year(cells, days):
            question, notes = self._ask_about_year(name, cells, days), []
        self.notes += notes
        return Column(
            _vector(days), "date", strays=_strays(cells, days, question), question=question
        )

    def _ask_about_year(self, name: str, cells: pl.Series, days: pl.Series) -> Question:
        at = days.is_not_null().arg_true()[0]
        month = days.cast(pl.Int32).cast(pl.Date).slice(at, 1).dt.strftime("%B %Y")[0]
        answers = tuple(
            (words, self.options.types_with(name, kind))
            for words, kind in (("month and year", "date"), ("keep as labels", "text"))
        )
        text = f"In “{name}”, {cells[at]} can be {month}, or a day whose year is not given."
        return Question(text, "types", answers)

    def labels(self, name: str, cells: pl.Series) -> Column:
        missing = [code for code in MISSING_LABELS if code not in self.options.kept_codes]
        written, places = distinct(cells)
        tidy = written.set(written.is_in(missing), None).str.normalize("NFC")
        tidy = tidy.str.replace_all("[\u00a0\u202f]", " ")  # no-break spaces look like any other
        levels = sorted_levels(tidy.drop_nulls().unique())
        if note := case_note(name, levels.to_list()):
            self.notes.append(note)
        plain = levels.str.normalize("NFKC").str.strip_suffix(".")
        if plain.n_unique() < len(levels):
            one, other = levels.filter(plain == plain.filter(plain.is_duplicated())[0])[:2]
            self.notes.append(f"Labels in “{name}” are nearly the same: “{one}”, “{other}”")
        codes = places_of(tidy, levels).gather(places)
        return Column(_vector(codes), "text", tuple(levels.to_list()))


def _vector(values: pl.Series) -> Vector:
    return values.cast(pl.Float64).to_numpy()


def _strays(cells: pl.Series, parsed: pl.Series, question: Question | None) -> dict[int, str]:
    rows = ((parsed.is_null() | bool(question)) & cells.is_not_null()).arg_true()
    rows = rows.filter(~cells[rows].str.contains(MISSING))
    return dict(zip(rows.to_list(), cells[rows].to_list(), strict=True))


def is_index(name: str, column: Column, is_first: bool, has_header: bool) -> bool:
    """Whether a column, which has this name in the file or none, only tells the rows apart."""
    names_rows = bool(_names_rows(name)) or (not name and is_first and has_header)
    if column.kind == "date" or not (names_rows or _counts_rows(name) or (is_first and not name)):
        return False
    values = column.values[~np.isnan(column.values)]
    if len(values) < max(2, len(column.values) / 2):
        return False
    if column.kind == "text":
        return len(column.levels) == len(values)
    if np.array_equal(values, values[0] + np.arange(len(values))) and values[0] in (0, 1):
        return True
    whole = np.array_equal(values, np.round(values))
    return names_rows and whole and pl.Series(values).n_unique() == len(values)
