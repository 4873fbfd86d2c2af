"""How large a figure is. No Qt is needed to read or check that."""

import re
from dataclasses import dataclass
from pathlib import Path

from linexplorer.errors import InputError

KINDS = {"PNG image": ".png", "SVG drawing": ".svg", "PDF document": ".pdf"}
PIXELS_PER = {"px": 1.0, "cm": 96 / 2.54, "in": 96.0}
PRINT_DPI = 300
LEAST_ROOM = 160, 120
MOST_DOTS = 60_000_000
ZOOMS = 0.25, 8.0


@dataclass(frozen=True)
class Size:
    """A PNG has exactly the pixels asked for, or 300 to the inch if it is measured in cm or in."""

    width: float = 18
    height: float = 12
    unit: str = "cm"
    zoom: float = 1.0
    """How much larger type, lines and points are than on screen."""

    def __post_init__(self) -> None:
        if not ZOOMS[0] <= self.zoom <= ZOOMS[1]:
            raise InputError(f"The zoom must lie between {ZOOMS[0]:g} and {ZOOMS[1]:g}.")
        scale = self.zoom / PIXELS_PER[self.unit]
        if self.width < LEAST_ROOM[0] * scale or self.height < LEAST_ROOM[1] * scale:
            least = " × ".join(f"{side * scale:.4g}" for side in LEAST_ROOM)
            raise InputError(f"That is too small. A figure needs at least {least} {self.unit}.")
        if self.width * self.height * (PIXELS_PER[self.unit] * self.density) ** 2 > MOST_DOTS:
            raise InputError(f"That is too large: more than {MOST_DOTS:,} pixels.")

    @staticmethod
    def read(text: str, zoom: float = 1.0) -> "Size":
        side = r"\s*(\d+\.?\d*)\s*"
        if not (found := re.fullmatch(rf"{side}[x×]{side}(px|cm|in)?\s*", text.lower())):
            raise InputError(f"“{text}” is not a size, such as 1200x800, 16x10cm or 6x4in.")
        return Size(float(found[1]), float(found[2]), found[3] or "px", zoom)

    @property
    def pixels(self) -> tuple[float, float]:
        """At 96 to the inch."""
        return self.width * PIXELS_PER[self.unit], self.height * PIXELS_PER[self.unit]

    @property
    def dots(self) -> tuple[int, int]:
        """The width and height of a PNG."""
        width, height = self.pixels
        return round(width * self.density), round(height * self.density)

    @property
    def density(self) -> float:
        """How many of a PNG's pixels go to one of those."""
        return 1.0 if self.unit == "px" else PRINT_DPI / 96


def kind_of(path: Path) -> str:
    if path.suffix.lower() not in KINDS.values():
        raise InputError(
            f"The name of a figure ends in .png, .svg or .pdf; “{path.name}” does not."
        )
    return path.suffix.lower()[1:]
