"""An immutable table of named columns."""

import difflib
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from linexplorer.arrays import Rows, Vector, contains
from linexplorer.data.placement import Placement
from linexplorer.errors import AmbiguousInput, InputError, Question


@dataclass(frozen=True, eq=False)
class Column:
    """Every kind of column is stored as floats, with NaN for what is missing.

    A date counts days since 1970-01-01, and a text is its position in `levels`.
    """

    values: Vector
    kind: Literal["number", "date", "text"] = "number"
    levels: Sequence[str] = ()
    unit: str = ""
    strays: Mapping[int, str] = field(default_factory=dict)
    """The text of cells that could not be read, by row. They are NaN in `values`.

    While the decimal mark or the order of a date is in question, that is all of the cells, and
    `values` has guesses.
    """
    is_index: bool = False
    """Whether it only names or numbers the rows, and so belongs in no model by default."""
    is_derived: bool = False
    """Whether it was computed from a fit, and so belongs in no model by default."""
    is_ordered: bool = False
    """Whether `levels` has an order of its own, as value labels do, and not the alphabet's."""
    question: Question | None = None
    """What must be answered before the values can be trusted."""

    def __post_init__(self) -> None:
        self.values.flags.writeable = False

    @property
    def is_numeric(self) -> bool:
        return self.kind != "text"

    @property
    def is_empty(self) -> bool:
        return bool(np.isnan(self.values[:1]).any() and np.isnan(self.values).all())

    @property
    def doubt(self) -> Question | None:
        """The question, if `values` are guesses until it is answered. A code is no guess."""
        return self.question if self.question and self.question.option != "missing" else None

    def cells(self) -> NDArray[Any]:
        """Its numbers, or its texts with None for what is missing."""
        if self.is_numeric:
            return self.values
        codes = np.nan_to_num(self.values, nan=-1).astype(np.intp)
        return np.array([*self.levels, None], dtype=object)[codes]

    def spell(self, value: float) -> str:
        """One of its values as people write it."""
        if self.kind == "text":
            return self.levels[int(value)]
        if self.kind == "date" and abs(value) < 1e7:
            moment = np.datetime64(round(value * 86_400), "s")
            return str(moment).replace("T", " ").removesuffix(" 00:00:00")
        return f"{value:.15g}"

    def code(self, written: float | str) -> float:
        """The value that is written so: the inverse of `spell`."""
        try:
            if self.kind == "text":
                return float(list(self.levels).index(str(written)))
            if self.kind == "date" and isinstance(written, str):
                since = np.datetime64(written.strip(), "s") - np.datetime64(0, "s")
                return float(since / np.timedelta64(1, "D"))
            return float(str(written).replace("−", "-"))
        except ValueError:
            wanted = {"text": "one of the levels", "date": "a date like 2020-12-31"}
            raise InputError(f"“{written}” is not {wanted.get(self.kind, 'a number')}.") from None


class Table:
    """Columns of equal length. `notes` says what was assumed in reading them.

    >>> table = Table({"x": Column(np.array([1.0, 2.0]))})
    >>> table.columns, table["x"], len(table)
    (['x'], array([1., 2.]), 2)
    """

    def __init__(
        self,
        columns: Mapping[str, Column],
        notes: Sequence[str] = (),
        *,
        ids: Rows | None = None,
        label: str | None = None,
        sheets: Sequence[str] = (),
        placement: Placement | None = None,
    ) -> None:
        lengths = {name: len(column.values) for name, column in columns.items()}
        if len(set(lengths.values())) > 1:
            sizes = ", ".join(f"{name} has {length:,}" for name, length in lengths.items())
            raise InputError(f"The columns differ in length: {sizes}.")
        self._columns = dict(columns)
        self._length = max(lengths.values(), default=0)
        self.notes = tuple(notes)
        self.sheets = tuple(sheets)
        """All the sheets of the workbook that it came from."""
        self.placement = placement
        self.alterations: tuple[str, ...] = ()
        """How it differs from what was read, in phrases such as "1 point moved"."""
        self._ids, self._label = ids, label

    def __len__(self) -> int:
        return self._length

    def __repr__(self) -> str:
        return f"<Table of {len(self):,} rows: {', '.join(self._columns)}>"

    def __getitem__(self, name: str) -> NDArray[Any]:
        """The numbers of a column, or its texts with None for what is missing."""
        return self.certain(name).cells()

    @property
    def columns(self) -> list[str]:
        return list(self._columns)

    @property
    def measurements(self) -> list[str]:
        """The columns that are data in their own right: what "." stands for in a formula."""
        return [
            name
            for name, c in self._columns.items()
            if not (c.is_index or c.is_derived or c.is_empty)
        ]

    def with_columns(self, columns: Mapping[str, Column]) -> "Table":
        return Table({**self._columns, **columns}, self.notes, ids=self._ids)

    def head(self, count: int) -> "Table":
        cut = {
            k: replace(
                c, values=c.values[:count], strays={r: t for r, t in c.strays.items() if r < count}
            )
            for k, c in self._columns.items()
        }
        return Table(cut, self.notes)

    def ids_of(self, rows: Rows) -> Rows:
        """A row's id is its position before any row was deleted."""
        return rows if self._ids is None else self._ids[rows]

    def rows_of(self, ids: Rows) -> Rows:
        """The positions of those of `ids` that are in the table."""
        if self._ids is None:
            return ids[ids < len(self)]
        return np.searchsorted(self._ids, ids[contains(self._ids, ids)])

    def row_numbers(self, rows: Rows) -> Rows:
        """What rows are called: they count from 1, and keep their number when others go."""
        return self.ids_of(rows) + 1

    def name_of_row(self, row: int) -> str:
        """Its number, and its name if the table has a column of row names."""
        row_names = (c for c in self._columns.values() if c.is_index and c.kind == "text")
        column = self._columns[self._label] if self._label else next(row_names, None)
        number = f"Row {self.row_numbers(np.array([row]))[0]:,}"
        is_named = column is not None and not np.isnan(column.values[row])
        return f"{number} ({column.spell(column.values[row])})" if column and is_named else number

    def unused_name(self, name: str) -> str:
        numbered = (f"{name}_{k}" for k in itertools.count(2))
        return next(n for n in itertools.chain([name], numbered) if n not in self._columns)

    def has(self, name: str) -> bool:
        return len(self._matches(name)) == 1

    def column(self, name: str) -> Column:
        return self._columns[self.find(name)]

    def certain(self, name: str) -> Column:
        """`column`, for computing with: it raises while the column has an open question."""
        column = self.column(name)
        if column.question:
            raise AmbiguousInput(column.question)
        return column

    def find(self, name: str) -> str:
        """The column that `name` means: itself, or the only one alike but for case and spacing."""
        alike = self._matches(name)
        if len(alike) == 1:
            return alike[0]
        nearest = alike or difflib.get_close_matches(name, self._columns, n=1)
        if nearest:
            hint = f"Did you mean “{'” or “'.join(nearest)}”?"
        else:
            more = ", …" if len(self._columns) > 12 else "."
            hint = f"The columns are {', '.join(self.columns[:12])}{more}"
        raise InputError(f"There is no column “{name}”. {hint}")

    def _matches(self, name: str) -> list[str]:
        if name in self._columns:
            return [name]
        return [column for column in self._columns if _plain(column) == _plain(name)]


def _plain(name: str) -> str:
    return "".join(name.casefold().split())
