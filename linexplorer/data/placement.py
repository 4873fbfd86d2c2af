"""Where a table was found in its file, so that another program can find it there too."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from linexplorer.arrays import Rows

Form = Literal["text", "workbook", "parquet", "spss", "stata"]


@dataclass(frozen=True, eq=False)
class Placement:
    form: Form
    columns: Mapping[str, int] = field(default_factory=dict)
    """Each column's position, from 0. Those of a typed file are left out if they were recoded."""
    start: int = 0
    """How many lines, or rows of a sheet, lie above the data."""
    rows: Rows | None = None
    """Which of the rows from there on are data; None if they follow each other without a gap."""
    separator: str = ""
    sheet: str = ""
