"""What a report is made of. All text in it is plain; `page` alone turns it into markup."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from linexplorer.arrays import Rows
from linexplorer.export.tables import TextTable

WIDE, HALF = (760, 400), (400, 300)
"""The sizes at which plots are drawn, in pixels."""


@dataclass(frozen=True)
class Paragraph:
    text: str
    role: Literal["plain", "equation", "remark", "caution"] = "plain"


@dataclass(frozen=True)
class Sentences:
    items: Sequence[str]


@dataclass(frozen=True)
class Facts:
    values: Mapping[str, str]


@dataclass(frozen=True)
class Tabled:
    caption: str
    table: TextTable
    is_prose: bool = False
    """Whether its cells are words, to be set flush left."""


@dataclass(frozen=True, eq=False)
class RowList:
    """Rows that something was done to."""

    lead: str
    numbers: Rows
    follows_rule: bool = False
    """Whether `lead` says exactly which they are, so that a long list may be cut short."""


@dataclass(frozen=True)
class Plots:
    views: Sequence[str]
    is_wide: bool = False


Block = Paragraph | Sentences | Facts | Tabled | RowList | Plots


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    caution: str
    """What a reader must know before anything else; it may be empty."""
    sections: Sequence[Section]

    @property
    def views(self) -> dict[str, tuple[int, int]]:
        """Those that it needs pictures of, with their sizes."""
        plots = (b for section in self.sections for b in section.blocks if isinstance(b, Plots))
        return {name: WIDE if each.is_wide else HALF for each in plots for name in each.views}
