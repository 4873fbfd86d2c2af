"""Where to mark an axis, and what to write there."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np

from linexplorer.analysis.slices import Scale, Slice
from linexplorer.data.table import Table
from linexplorer.model.expression import Name

Ticks = list[tuple[float, str]]

DAY = 86_400
DATE_STEPS = (
    *(("s", step, step) for step in (1, 5, 15, 30)),
    *(("m", step, 60 * step) for step in (1, 5, 15, 30)),
    *(("h", step, 3600 * step) for step in (1, 3, 6, 12)),
    *(("D", step, DAY * step) for step in (1, 2, 7, 14)),
    *(("M", step, DAY * 30 * step) for step in (1, 3, 6)),
    *(("Y", step, DAY * 365 * step) for step in (1, 2, 5, 10, 20, 50, 100, 500)),
)


@dataclass(frozen=True)
class Ruler:
    """What an axis measures."""

    title: str
    levels: tuple[str, ...] = ()
    is_date: bool = False
    is_log: bool = False
    """Whether positions along it are the logarithms, to base 10, of what it measures."""
    is_whole: bool = False
    standard: tuple[float, float] | None = None
    """A mean and a standard deviation, to mark it in standard units."""

    @staticmethod
    def along(scale: Scale, table: Table) -> "Ruler":
        if not isinstance(scale.expression, Name):
            return Ruler(scale.expression.label)
        column = table.column(scale.name)
        title = f"{scale.name} ({column.unit})" if column.unit else scale.name
        levels = tuple(map(column.spell, scale.codes))
        return Ruler(title, levels, column.kind == "date")

    @staticmethod
    def all_of(cut: Slice) -> list["Ruler"]:
        response = cut.design.model.response
        name = response.inputs[0]
        scales = *cut.scales, Scale(name, Name(name) if cut.raw_response else response)
        *floor, height = (Ruler.along(scale, cut.observations.table) for scale in scales)
        return [*floor, replace(height, title=f"{height.title}, adjusted") if cut.held else height]

    def ticks(self, low: float, high: float, pixels: float, upright: bool = False) -> Ticks:
        """As many as fit along `pixels`."""
        most = pixels / (42 if upright else 28 if self.is_whole else 64)
        if self.levels:
            step = math.ceil((high - low) * 34 / max(pixels, 1))
            letters = max(int(step * pixels / (high - low) / 6.2), 3)
            names = (
                name[: letters - 1] + "…" if len(name) > letters else name for name in self.levels
            )
            return [(i, name) for i, name in enumerate(names) if low < i < high and not i % step]
        while True:
            ticks = self._ticks(low, high, most)
            widest = max((len(text) for _, text in ticks), default=0)
            if upright or most < 1.5 or len(ticks) * (7 * widest + 14) <= pixels:
                return ticks
            most /= 1.4

    def _ticks(self, low: float, high: float, most: float) -> Ticks:
        if self.standard:
            mean, sd = self.standard
            scores = _numbers((low - mean) / sd, (high - mean) / sd, most)
            return [(mean + sd * z, text) for z, text in scores]
        if self.is_log and max(-low, high) < 290:
            return _powers(low, high, most)
        ticks = (self.is_date and _dates(low, high, most)) or _numbers(low, high, most)
        if self.is_whole and any(abs(x - round(x)) > 1e-9 for x, _ in ticks):
            return [(k, f"{k:,}") for k in range(math.ceil(low), math.floor(high) + 1)]
        return ticks


def _powers(low: float, high: float, most: float) -> Ticks:
    if high - low < 1:
        return [(math.log10(x), text) for x, text in _numbers(10**low, 10**high, most) if x > 0]
    step = math.ceil((high - low) / max(most, 1))
    factors = (1, 2, 5) if 3 * (high - low) <= most else (1,)
    exponents = range(math.floor(low / step) * step, math.ceil(high) + 1, step)
    ticks = (
        (k + math.log10(f), f"{f * 10.0**k:g}" if -4 < k < 5 else f"{f}e{k}".replace("-", "−"))
        for k in exponents
        for f in factors
    )
    return [(x, text) for x, text in ticks if low <= x <= high]


def _numbers(low: float, high: float, most: float) -> Ticks:
    rough = (high - low) / max(most, 1)
    if not 1e-300 < rough < 1e300:  # rounding can leave nothing between the ends
        return []
    exponent = math.floor(math.log10(rough))
    steps = [(f * 10.0**e, e) for e in range(exponent - 1, exponent + 2) for f in (1, 2, 5)]
    with_two_ticks = [s for s in steps if math.floor(high / s[0]) > math.ceil(low / s[0])] or steps
    step, exponent = next((s for s in with_two_ticks if s[0] >= rough), with_two_ticks[-1])
    size = math.floor(math.log10(max(abs(low), abs(high))))
    is_plain = -5 < size < 7 or (size > 0 and size - exponent > 3 and size < 16)
    ticks = []
    for k in range(math.ceil(low / step), math.floor(high / step) + 1):
        if is_plain:
            text = f"{k * step:{',' * (3 < size < 7)}.{max(-exponent, 0)}f}"
        else:
            text = re.sub(r"e\+?(-?)0*", r"e\1", f"{k * step:.{max(size - exponent, 0) + 1}g}")
        ticks.append((k * step, text.replace("-", "−")))
    return ticks


def _dates(low: float, high: float, most: float) -> Ticks:
    wanted = (high - low) * DAY / max(most, 2)
    found = next((step for step in DATE_STEPS if step[2] >= wanted), None)
    if found is None or wanted < 0.5 or max(-low, high) > 2e6:
        return []
    unit, step, _ = found
    first, last = (
        np.datetime64(round(day * DAY), "s").astype(f"M8[{unit}]") for day in (low, high)
    )
    counts = np.arange(first.astype(int) // step * step, last.astype(int) + 1, step)
    moments = counts.astype(f"M8[{unit}]")
    days = moments.astype("M8[s]").astype(int) / DAY
    texts = np.datetime_as_string(moments, "m" if unit == "h" else None)
    # Within a day the time is enough, and midnight shows the date.
    shown = [text[11:] if day % 1 else text[:10] for day, text in zip(days, texts, strict=True)]
    return [(day, text) for day, text in zip(days, shown, strict=True) if low <= day <= high]
