"""From a grid of cells, wherever it came from, to a table."""

from collections.abc import Sequence
from dataclasses import replace
from unicodedata import normalize

import numpy as np
import polars as pl

from linexplorer.data.placement import Placement
from linexplorer.data.reading.columns import Typist, is_index, kind_of_column
from linexplorer.data.reading.grid import Grid
from linexplorer.data.reading.notations import in_usual_notation
from linexplorer.data.reading.numbers import Evidence, weigh
from linexplorer.data.reading.numerals import dated
from linexplorer.data.reading.options import ReadOptions
from linexplorer.data.reading.rows import data_rows
from linexplorer.data.reading.units import without_unit
from linexplorer.data.table import Column, Table
from linexplorer.errors import InputError
from linexplorer.progress import Progress


def table_from_grid(grid: Grid, options: ReadOptions, progress: Progress) -> Table:
    """Empties the grid as it goes, so that the data are never in memory twice."""
    progress(0.6)
    margin = _drop_margin(grid)
    layout = grid.layout
    frame, kept, on_rows = data_rows(
        grid.cells, layout, to_end=bool(options.last_row or options.corners[2])
    )
    if frame.is_empty():
        raise InputError("The file has no rows of data.")
    notes = [
        *grid.notes,
        *layout.notes,
        *on_rows,
        *(["Decimal comma"] if grid.decimal == "," else []),
    ]
    given = [_tidy(name) for name in _padded(layout.names, frame.width)]
    units = _padded(layout.units, frame.width)
    used = [at for at, column in enumerate(frame) if given[at] or column.null_count() < len(frame)]
    names = _distinct([given[at] or f"V{margin + at + 1}" for at in used], notes)
    grid.cells = frame = frame.rechunk()  # on all cores, unlike the conversion of a single column
    cells = {
        name: _blank_codes(frame[:, at], options) for name, at in zip(names, used, strict=True)
    }
    grid.cells = frame = pl.DataFrame()

    chosen = _chosen_kinds(names, options)
    for name in names:
        if cells[name].dtype == pl.String and chosen.get(name) != "text":
            cells[name] = in_usual_notation(name, cells[name], notes)
    kinds = {name: kind_of_column(cells[name]) for name in names}
    for name, at in zip(names, used, strict=True):
        if kinds[name] == "text" and chosen.get(name, "number") == "number":
            cells[name], unit = without_unit(cells[name])
            if unit:
                kinds[name], units[at] = "number", unit
                notes.append(f"Took {unit} for the unit of “{name}”")
    # Numbers that are to be dates are read as numbers first.
    kinds |= {k: kind for k, kind in chosen.items() if (kinds[k], kind) != ("number", "date")}
    evidence = {
        name: weigh(cells[name]) if cells[name].dtype == pl.String else Evidence(grid.decimal)
        for name in names
        if kinds[name] == "number"
    }
    typist, columns = Typist(options, grid.separator, notes), {}
    for done, (name, at) in enumerate(zip(names, used, strict=True)):
        progress(0.7 + 0.3 * done / len(names))
        if kinds[name] == "number":
            marks = {its.mark for other, its in evidence.items() if its.mark and other != name}
            column = typist.numbers(name, cells.pop(name), evidence[name], marks)
            column = dated(name, column, chosen.get(name), notes)
        elif kinds[name] == "date":
            column = typist.dates(name, cells.pop(name), name in chosen)
        else:
            column = typist.labels(name, cells.pop(name))
        columns[name] = replace(
            column,
            unit=_bare(units[at]) or column.unit,
            is_index=is_index(given[at], column, done == 0, bool(layout.names)),
        )
    progress(1.0)
    placement = Placement(
        "workbook" if grid.sheets else "text",
        {name: options.corners[1] + margin + at for name, at in zip(names, used, strict=True)},
        layout.start if grid.first_line is None else grid.first_line,
        kept,
        grid.separator,
        grid.sheet,
    )
    return Table(columns, list(dict.fromkeys(notes)), sheets=grid.sheets, placement=placement)


def _drop_margin(grid: Grid) -> int:
    """Removes the empty columns to the left of the table, and returns how many there were."""
    cells, layout = grid.cells, grid.layout
    names = _padded(layout.names, cells.width)
    used = (at for at, column in enumerate(cells) if names[at] or column.null_count() < len(cells))
    if margin := min(next(used, 0), layout.width - 1):
        grid.cells = cells[:, margin:].rename(lambda at: str(int(at) - margin))
        grid.layout = replace(
            layout,
            width=layout.width - margin,
            labels=frozenset(at - margin for at in layout.labels),
            names=layout.names[margin:],
            units=layout.units[margin:],
        )
    return margin


def _padded(row: Sequence[str], width: int) -> list[str]:
    return [*row, *[""] * (width - len(row))]


def _tidy(name: str) -> str:
    return " ".join(normalize("NFC", name).split())


def _bare(unit: str) -> str:
    bracketed = unit[:1] + unit[-1:] in ("()", "[]")
    return (unit[1:-1] if bracketed else unit).strip().removeprefix("-")


def _distinct(names: Sequence[str], notes: list[str]) -> list[str]:
    """A second x becomes x_2."""
    taken, distinct = set(names), dict[str, None]()
    for name in names:
        new, number = name, 1
        while new in distinct or (number > 1 and new in taken):
            number += 1
            new = f"{name}_{number}"
        distinct[new] = None
    if renamed := [name for name in distinct if name not in taken]:
        more = ", …" if len(renamed) > 3 else ""
        notes.append(f"Numbered the repeated names: {', '.join(renamed[:3])}{more}")
    return list(distinct)


def _blank_codes(cells: pl.Series, options: ReadOptions) -> pl.Series:
    if cells.dtype == pl.String and options.missing_codes:
        return cells.set(cells.is_in(options.missing_codes), None)
    return cells


def _chosen_kinds(names: Sequence[str], options: ReadOptions) -> dict[str, str]:
    heading = Table(dict.fromkeys(names, Column(np.empty(0))))
    return {heading.find(name): kind for name, kind in options.column_types.items()}
