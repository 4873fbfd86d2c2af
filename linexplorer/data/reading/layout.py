"""Finds, in the first rows of a grid of cells, the names, the units and where the data start."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, islice, pairwise
from statistics import median_low, mode

from linexplorer import wording
from linexplorer.data.reading.cells import CENSORED, Kind, Row, is_comment, is_date, kind_of
from linexplorer.errors import InputError

_is_unit = re.compile(
    r"[(\[].*[)\]]|.*[%°µ²³$€£].{0,6}|\w{1,6}(/[\w^]{1,6})+|[-–1]"
    r"|[kMGcdmunp]?(m[23]?|g|s|[lL]|V|A|W|Wh|J|N|Pa|Hz|K|mol|bar|Ohm|Ω)|[CFh]|ft|in|lbs?|oz|mph"
    r"|(?i:deg ?[cf]?|degrees|sec(ond)?s?|min(ute)?s?|hours|hrs?|days|weeks|months|years|yrs?"
    r"|pp[mb]|rpm|psi|db|rad|percent|met(er|re)s|grams|volts|units?"
    r"|usd|eur|gbp|mmhg|bpm|k?cal|[ymd/.-]{8,})"
).fullmatch
_is_rule = re.compile(r"[-=_+:| ]*[-=_]{2}[-=_+:| ]*").fullmatch
_is_year = re.compile(r"(18|19|20)\d\d").fullmatch


@dataclass(frozen=True)
class Layout:
    start: int
    """The position of the first row of data."""
    width: int
    labels: frozenset[int]
    """The columns that hold words rather than numbers or dates."""
    names: Sequence[str] = ()
    units: Sequence[str] = ()
    notes: Sequence[str] = ()


class _Sample:
    """The first rows, and what the rows of data among them have in common."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        self.kinds = [[kind_of(cell) for cell in row] for row in rows]
        self.filled = [{at for at, cell in enumerate(row) if cell} for row in rows]
        used = [at for at, row in enumerate(rows) if any(row) and not _is_rule("".join(row))]
        plain = [at for at in used if not is_comment(rows[at][0])]
        valued = [at for at in plain if Kind.VALUE in self.kinds[at]]
        # Where every row starts with #, those are labels.
        self.used = plain if valued or len(plain) > len(used) / 2 else used
        valued = [at for at in self.used if Kind.VALUE in self.kinds[at]] or self.used
        if not valued:
            raise InputError("The file has no rows of data.")
        # By cells and not by rows, so that a long list of settings does not outvote the table.
        self.width = mode(len(rows[at]) for at in reversed(valued) for _ in self.filled[at])
        self.typical = [at for at in valued if len(rows[at]) == self.width]
        self.fill = median_low(len(self.filled[at]) for at in self.typical for _ in self.filled[at])
        self.typical = [at for at in self.typical if len(self.filled[at]) > self.fill / 2]
        columns = zip(*(self.kinds[at] for at in self.typical[1:] or self.typical), strict=True)
        tallies = list(enumerate(map(Counter, columns)))
        self.labels = {at for at, n in tallies if n[Kind.WORD] > n[Kind.VALUE]}
        self.numeric = {at for at, n in tallies if n[Kind.VALUE]} - self.labels

    def cells(self, at: int, kind: Kind) -> Row:
        """The cells of one kind that a row has in the numeric columns."""
        pairs = enumerate(zip(self.rows[at], self.kinds[at], strict=True))
        return [cell for column, (cell, its) in pairs if its is kind and column in self.numeric]

    def words(self, at: int) -> Row:
        words = self.cells(at, Kind.WORD)
        return [word for word in words if not re.match(rf"{CENSORED}|#[A-Z/0]+[!?]", word)]

    def is_wide(self, at: int) -> bool:
        columns, filled = self.numeric | self.labels, self.filled[at]
        # The columns that say which row it is, on the left, often have no names.
        named = columns - ({0, 1} if len(columns) > 3 else {0})
        return len(filled & columns) > len(columns) / 2 or filled >= (named or columns)

    def has_numerals_for_names(self, at: int) -> bool:
        """Whether it is like “Country, 2019, 2020”, or has dates or 0, 1, 2 above measurements."""
        values = self.cells(at, Kind.VALUE)
        tests = [test for test in (_are_years, _are_dates, _count_up) if values and test(values)]
        if not tests:
            return self._has_settings_for_names(at, values)
        below = self._values_below(at)
        cells = [cell for row in below for cell in row]
        if not cells or any(map(tests[0], below)):
            return False
        if tests[0] is _count_up:
            return not all(map(str.isdecimal, cells))
        # A single year proves nothing above numbers of its own size.
        return len(values) > 1 or not any(re.fullmatch(r"[12]\d{3}", cell) for cell in cells)

    def _has_settings_for_names(self, at: int, values: Row) -> bool:
        """As in “Sample, 400, 450, 500”, at the top of a table whose other rows have fractions."""
        return (
            len(values) > 2
            and self.kinds[at][0] is Kind.WORD
            and all(map(str.isdecimal, values))
            and all(float(a) < float(b) for a, b in pairwise(values))
            and not any(self.is_wide(row) for row in self.used if row < at)
            and not any(all(map(str.isdecimal, row)) for row in self._values_below(at) or [[]])
        )

    def _values_below(self, at: int) -> list[Row]:
        return [
            self.cells(row, Kind.VALUE) for row in islice((r for r in self.typical if r > at), 10)
        ]

    def could_be_header(self, at: int) -> bool:
        words, values = self.words(at), self.cells(at, Kind.VALUE)
        wordy = bool(words) and len(words) >= len(values)
        return self.is_wide(at) and (wordy or self.has_numerals_for_names(at))

    def is_data(self, at: int) -> bool:
        return len(self.cells(at, Kind.VALUE)) > len(self.words(at))


def find_layout(rows: Sequence[Row], header_row: int | None, spaced: bool = False) -> Layout:
    """`spaced` says that the rows were split at spaces, so that a title too has many cells."""
    if header_row and not any(cell for row in rows[header_row - 1 : header_row] for cell in row):
        raise InputError(f"Row {header_row:,} holds no names: it is empty or past the end.")
    skipped = (header_row or 1) - 1
    sample = _Sample([*[[]] * skipped, *rows[skipped:]])
    header = _find_header(sample, spaced) if header_row is None else skipped if header_row else None
    if header is None:
        return _without_header(sample, use_comment=header_row is None)

    notes = _skipped(rows[:header])
    names, start = _names(sample, header), header + 1
    units: Row = []
    for at in range(start, len(rows)):
        if _is_rule("".join(rows[at])) or not any(rows[at]):
            start = at + 1
        elif at in sample.used and _holds_units(sample, at):
            units, start = units or rows[at], at + 1
        else:
            break
    if units:
        notes.append("Units from the row under the names")
    if _lacks_name_for_row_names(sample, header):
        names, units = ["", *names], units and ["", *units]
        notes.append("Row names in the first column")
    width = max(sample.width, len(names))
    return Layout(start, width, frozenset(sample.labels), names, units, notes)


def _find_header(sample: _Sample, spaced: bool) -> int | None:
    if not sample.numeric:
        return next(at for at in sample.used if len(sample.filled[at]) >= sample.fill)
    full = [at for at in sample.typical if len(sample.filled[at]) >= sample.fill]
    solid = (at for at in full if not sample.words(at) and not sample.could_be_header(at))
    anchor = next(solid, sample.typical[-1])
    above = [at for at in sample.used if at < anchor]
    candidates = [at for at in above if sample.could_be_header(at)]
    if not candidates:
        worded = [at for at in above if sample.words(at) and sample.is_wide(at)]
        return worded[0] if worded else _header_after_settings(sample, anchor)
    header = candidates.pop()
    while candidates and _belongs_under(sample, header, candidates[-1], spaced):
        header = candidates.pop()
    return header


def _header_after_settings(sample: _Sample, anchor: int) -> int | None:
    """Lines such as “Rate, 100” pass for data above a table of two columns."""
    for at in sample.used:
        if at > anchor and sample.could_be_header(at) and not sample.cells(at, Kind.VALUE):
            set_apart = not any(sample.rows[at - 1]) or sample.rows[anchor][0].endswith((":", "="))
            return at if set_apart and sample.labels else None
    return None


def _belongs_under(sample: _Sample, lower: int, upper: int, spaced: bool) -> bool:
    """Whether, of two rows of words, the upper has the names and the lower units or stray cells."""
    names = [cell for cell in sample.rows[upper] if cell]
    between = range(upper + 1, lower)
    if any(not sample.is_data(at) if at in sample.used else not sample.rows[at] for at in between):
        return False
    if sample.has_numerals_for_names(lower) or len(names) < len(sample.filled[lower]):
        return False
    is_alike = upper in sample.typical and upper - 1 in sample.used  # two rows with stray cells
    if sample.cells(lower, Kind.VALUE) and (is_alike or not sample.cells(upper, Kind.VALUE)):
        return len(names) >= sample.fill and not spaced
    if len(sample.rows[upper]) > sample.width + 1:
        return False
    if _has_repeats(names):  # they head groups of columns, unless only units follow
        return all(_is_unit(cell) for cell in sample.rows[lower] if cell)
    below = {cell for at in sample.typical if at > lower for cell in sample.rows[at] if cell}
    # Titles have spaces or numbers in them, or are a pair such as “Operator, Smith”.
    terse = not (spaced or " " in "".join(names) or sample.cells(upper, Kind.VALUE))
    terse = terse and (len(names) > 2 or (len(sample.numeric) == 1 and upper == sample.used[0]))
    return terse or _look_like_units(sample.rows[lower]) or bool(below & {*sample.rows[lower]})


def _look_like_units(row: Row) -> bool:
    cells = [cell for cell in row if cell]
    return sum(map(bool, map(_is_unit, cells))) >= len(cells) / 2 or _has_repeats(cells)


def _holds_units(sample: _Sample, at: int) -> bool:
    words = sample.words(at)
    if set(sample.rows[at]) == {"", "-"}:
        return True
    if not words or set(sample.cells(at, Kind.VALUE)) - {"1"}:
        return False
    below = {word for row in sample.typical if row > at for word in sample.words(row)}
    return not below & set(words) and (len(words) > 1 or bool(_is_unit(words[0])))


def _names(sample: _Sample, header: int) -> Row:
    """A name that spans two rows of a spreadsheet is saved in the upper one.

    Names that repeat under headings, as under 2023 and 2024, are joined with them.
    """
    names, upper = sample.rows[header], sample.rows[header - 1] if header else []
    if len(upper) != len(names) or header - 1 not in sample.used or sum(map(bool, upper)) < 2:
        return _uncommented(names)
    counts = Counter(names)
    last_filled = accumulate((at * bool(cell) for at, cell in enumerate(upper)), max)
    headings = [upper[at] for at in last_filled]
    joined = [
        f"{heading} {name}".strip() if name and counts[name] > 1 else name or above
        for heading, above, name in zip(headings, upper, names, strict=True)
    ]
    if _has_repeats(names) and not _has_repeats(joined):
        return joined
    if upper[0] and not sample.cells(header - 1, Kind.VALUE):
        return [name or above for name, above in zip(names, upper, strict=True)]
    return _uncommented(names)


def _has_repeats(row: Row) -> bool:
    return len({*row} - {""}) < sum(map(bool, row))


def _uncommented(names: Row) -> Row:
    return [re.sub(r"^(#+ +|%+ +(?=[a-z]\b)|// *)(?!of )(?=\w)", "", names[0]), *names[1:]]


def _lacks_name_for_row_names(sample: _Sample, header: int) -> bool:
    """R writes no name above row names, which leaves its header one short."""
    rows = [sample.rows[at] for at in sample.typical if at > header]
    firsts = {row[0] for row in rows if not re.fullmatch(r"-?\d*[.,]\d+", row[0])}
    return (
        len(sample.rows[header]) == sample.width - 1
        and len(firsts) == len(rows)
        and any(row[-1] for row in rows)
    )


def _without_header(sample: _Sample, use_comment: bool) -> Layout:
    rows, labels = sample.rows, frozenset(sample.labels)
    start = next((at for at in sample.used if at in sample.typical), 0)
    while start - 1 in sample.used and sample.is_data(start - 1):
        start -= 1
    comments = [at for at in range(start) if re.search(r"\w", "".join(rows[at]))]
    if use_comment and comments and is_comment(rows[header := comments[-1]][0]):
        names = _uncommented(rows[header])
        named = len(names) == sample.width and all(names) and (names[0] != "#" or len(names) > 1)
        is_value = [kind_of(name) is Kind.VALUE for name in names]
        # “# time 400 500” has names, but “# Run 12” is a title, and “# 1 2 3” a row left out.
        has_numerals = len(names) > 2 and not is_value[0] and 0 in sample.numeric
        if named and (not any(is_value) or has_numerals or sample.has_numerals_for_names(header)):
            return Layout(start, sample.width, labels, names, notes=_skipped(rows[:header]))
    notes = [*_skipped(rows[:start]), "No header: the columns are V1, V2, …"]
    return Layout(start, sample.width, labels, notes=notes)


def _skipped(rows: Sequence[Row]) -> list[str]:
    count = sum(map(any, rows))
    return [f"Skipped {wording.count(count, 'title row')}"] if count else []


def _are_years(values: Row) -> bool:
    if not all(map(_is_year, values)):
        return False
    return all(0 < abs(int(after) - int(before)) <= 10 for before, after in pairwise(values))


def _are_dates(values: Row) -> bool:
    return len(values) > 1 and all(map(is_date, values))


def _count_up(values: Row) -> bool:
    """As pandas numbers columns, or people months; 1, 2, 3 alone is too likely to be data."""
    numerals = [str(number) for number in range(len(values) + 1)]
    return values in (numerals[:-1], numerals[1:]) and int(values[-1]) > 1 + 2 * int(values[0])
