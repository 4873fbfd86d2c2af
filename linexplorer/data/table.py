"""An immutable table of named columns."""

import difflib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from linexplorer.arrays import Vector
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
    """The cells of a numeric column that held something else, by row. They are NaN in `values`."""
    is_index: bool = False
    """Whether it only names or numbers the rows, and so belongs in no model by default."""
    question: Question | None = None
    """What must be answered before the values can be trusted."""

    def __post_init__(self) -> None:
        self.values.flags.writeable = False

    @property
    def is_numeric(self) -> bool:
        return self.kind != "text"


class Table:
    """Columns of equal length. `notes` says what was assumed in reading them.

    >>> table = Table({"x": Column(np.array([1.0, 2.0]))})
    >>> table.columns, table["x"], len(table)
    (['x'], array([1., 2.]), 2)
    """

    def __init__(self, columns: Mapping[str, Column], notes: Sequence[str] = ()) -> None:
        lengths = {name: len(column.values) for name, column in columns.items()}
        if len(set(lengths.values())) > 1:
            sizes = ", ".join(f"{name} has {length:,}" for name, length in lengths.items())
            raise InputError(f"The columns differ in length: {sizes}.")
        self._columns = dict(columns)
        self._length = max(lengths.values(), default=0)
        self.notes = tuple(notes)

    def __len__(self) -> int:
        return self._length

    def __repr__(self) -> str:
        return f"<Table of {len(self):,} rows: {', '.join(self._columns)}>"

    def __getitem__(self, name: str) -> NDArray[Any]:
        """The numbers of a column, or its texts with None for what is missing."""
        column = self.column(name)
        if column.question:
            raise AmbiguousInput(column.question)
        if column.is_numeric:
            return column.values
        codes = np.nan_to_num(column.values, nan=-1).astype(np.intp)
        return np.array([*column.levels, None], dtype=object)[codes]

    @property
    def columns(self) -> list[str]:
        return list(self._columns)

    def column(self, name: str) -> Column:
        return self._columns[self.find(name)]

    def find(self, name: str) -> str:
        """The column that `name` means: itself, or the only one alike but for case and spacing."""
        if name in self._columns:
            return name
        alike = [column for column in self._columns if _plain(column) == _plain(name)]
        if len(alike) == 1:
            return alike[0]
        nearest = alike or difflib.get_close_matches(name, self._columns, n=1)
        if nearest:
            hint = f"Did you mean “{'” or “'.join(nearest)}”?"
        else:
            more = ", …" if len(self._columns) > 12 else "."
            hint = f"The columns are {', '.join(self.columns[:12])}{more}"
        raise InputError(f"There is no column “{name}”. {hint}")


def _plain(name: str) -> str:
    return "".join(name.casefold().split())
