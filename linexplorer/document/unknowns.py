"""The samples that are to be read off a calibration."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Unknowns:
    """A column that the model or the table no longer has counts as not chosen."""

    typed: str = ""
    """A line of readings for each; a name may stand before a colon or a tab."""
    from_table: bool = False
    """Whether the rows that lack the predictor are unknowns too."""
    named_by: str | None = None
    """The column that names those rows. Rows of one name are replicates."""
    predictor: str | None = None
    given: Mapping[str, str] = field(default_factory=dict)
    """The model's other inputs as they were written, for unknowns that have none of their own."""

    @property
    def lines(self) -> list[str]:
        return [line.strip() for line in self.typed.splitlines() if line.strip()]

    def renaming(self, old: str, new: str) -> "Unknowns":
        return replace(
            self,
            named_by=new if self.named_by == old else self.named_by,
            predictor=new if self.predictor == old else self.predictor,
            given={new if name == old else name: text for name, text in self.given.items()},
        )


def split_line(line: str) -> tuple[str, list[str]]:
    """The name and the readings. A comma inside a number is left there, not guessed at.

    >>> split_line("Well 7: 4.1, 4.3"), split_line("A\\t4.1\\t< 0.2"), split_line("4.1\\t4,3")
    (('Well 7', ['4.1', '4.3']), ('A', ['4.1', '<0.2']), ('', ['4.1', '4,3']))
    """
    name, _, rest = line.rpartition(":")
    first, tab, others = line.partition("\t")
    if tab and not re.fullmatch(r"[<>].*|[-−+]?[\d.,]+([eE][-+]?\d+)?", first.strip()):
        name, rest = first.removesuffix(":"), others
    rest = re.sub(r"([<>])\s+", r"\1", rest)
    return name.strip(), [word for word in re.split(r",\s+|,$|[;\s]+", rest) if word]
