"""Parses numbers as people write them, and decides which mark is the decimal one."""

from collections.abc import Collection
from dataclasses import dataclass

import polars as pl

from linexplorer.data.reading.cells import CURRENCY, DIGITS, FOOTNOTE, NUMBER
from linexplorer.errors import Question

SAMPLE = 1000


def parse_numbers(cells: pl.Series, mark: str) -> pl.Series:
    """The nearest double to each cell, or null. No arithmetic is done that could round it."""
    cell = pl.first()
    plain = with_point(cell, mark).cast(pl.Float64, strict=False)
    numbers = cells.to_frame().select(plain).to_series()
    rest = (numbers.is_null() & cells.is_not_null()).arg_true()
    if rest.is_empty():
        return numbers
    digits = (
        cell.str.extract(DIGITS[mark], 0)
        .str.replace_all(rf"[^-+−\deEdD{mark}]", "")
        .str.replace_many([",", "−", "d", "D"], [".", "-", "e", "e"])
    )
    size = digits.fill_null("inf").cast(pl.Float64, strict=False)
    signed = pl.when(cell.str.contains(r"^\D*[-−–(]|\d-[*#†]*$")).then(-size).otherwise(size)
    dressed = cells[rest].to_frame().select(pl.when(cell.str.contains(NUMBER[mark])).then(signed))
    return numbers.scatter(rest, dressed.to_series())


def with_point(cell: pl.Expr, mark: str) -> pl.Expr:
    """With a point for its decimal mark; null if it has a point that means something else."""
    if mark == ".":
        return cell
    has_point = cell.str.contains(".", literal=True)
    return pl.when(~has_point).then(cell.str.replace(",", ".", literal=True))


def spread_sample(cells: pl.Series) -> pl.Series:
    present = cells.drop_nulls()
    return present.gather_every(max(1, len(present) // SAMPLE))


@dataclass(frozen=True)
class Evidence:
    """What the cells of one column say about its decimal mark."""

    mark: str | None = None
    """The mark that more cells need, if any do."""
    proofs: int = 0
    doubtful: int = 0
    """How many cells are one number with a decimal point and another with a decimal comma."""
    example: str = ""
    grouped: bool = False
    """Whether it runs like 950, 1,234: as whole numbers do when they pass a thousand."""


def weigh(cells: pl.Series) -> Evidence:
    evidence = _weigh_all(spread_sample(cells))
    return evidence if evidence.mark or len(cells) < 2 * SAMPLE else _weigh_all(cells)


def _weigh_all(cells: pl.Series) -> Evidence:
    marked = cells.filter(cells.str.contains("[.,]"))
    point, comma = (marked.str.contains(NUMBER[mark]) for mark in ".,")
    # Nobody writes dollars or pounds with three decimals after a comma.
    comma &= ~(point & marked.str.contains(r"^-?[$£]\d+,"))
    points, commas = int((point & ~comma).sum()), int((comma & ~point).sum())
    doubtful = marked.filter(point & comma)
    mark = None if points == commas == 0 else "." if points >= commas else ","
    if doubtful.is_empty():
        return Evidence(mark, max(points, commas))
    grouped = cells.str.contains(r"^-?\d{3}$").any() and not cells.str.contains(r"\d{4}").any()
    return Evidence(mark, max(points, commas), len(doubtful), doubtful[0], grouped)


def choose_mark(
    name: str, own: Evidence, in_file: Collection[str], chosen: str | None, separator: str
) -> tuple[str, Question | None]:
    """The decimal mark of a column, given the marks that the other columns have proved."""
    others = {chosen} if chosen else set(in_file)
    # One typo among cells like 1,234 must not overrule the rest of the file.
    if own.mark and (own.proofs >= own.doubtful or not others or own.mark in others):
        return own.mark, None
    if chosen or (len(others) == 1 and not own.mark):
        return others.pop(), None
    if not own.doubtful:
        return ".", None
    # Semicolons are how a file with decimal commas is saved, so there a point needs proof too.
    if not others and separator != ";" and ("." in own.example or own.grouped):
        return ".", None
    answers = tuple(
        (f"{parse_numbers(pl.Series([own.example]), mark)[0]:g}", word)
        for mark, word in ((".", "point"), (",", "comma"))
    )
    text = f"In “{name}”, {own.example} can be {answers[0][0]} or {answers[1][0]}."
    return ".", Question(text, "decimal", answers)


def describe(name: str, cells: pl.Series, mark: str) -> tuple[str, list[str]]:
    """The unit that cells which are all numbers carry, and notes on how they were read."""
    notes = ["Decimal comma"] if mark == "," and cells.str.contains(",", literal=True).any() else []
    dressed = cells.filter(cells.str.contains(rf"[^-+0-9eE{mark}]"))
    found = {
        "Thousands separators": r"\d[\s'’" + ("," if mark == "." else ".") + r"]\d",
        f"Brackets mean negative in “{name}”": r"\(\D*\d",
        f"Ignored marks such as * after numbers in “{name}”": f"{FOOTNOTE}$",
    }
    notes += [note for note, pattern in found.items() if dressed.str.contains(pattern).any()]
    signs = dressed.str.extract(f"%|{CURRENCY}", 0).drop_nulls()
    units = signs.str.strip_chars().unique().sort().to_list()
    if len(units) > 1 or (units == ["%"] and len(signs) < len(cells)):
        return "", [*notes, f"Only some numbers in “{name}” have {' or '.join(units)}"]
    return "".join(units), notes
