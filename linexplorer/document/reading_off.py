"""Reads a document's unknowns off its fit."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from linexplorer.analysis.calibration import Calibration, calibrate
from linexplorer.arrays import Rows, without
from linexplorer.document.study import Study
from linexplorer.document.unknowns import Unknowns, split_line
from linexplorer.errors import InputError
from linexplorer.export.tables import TextTable
from linexplorer.model.arithmetic import evaluate
from linexplorer.model.observations import Batch
from linexplorer.progress import Progress, unwatched
from linexplorer.regression import Regression
from linexplorer.wording import UNDEFINED, listing, number

MOST_UNKNOWNS = 200
MOST_ROWS = 20 * MOST_UNKNOWNS


@dataclass(frozen=True)
class Sample:
    name: str
    readings: Sequence[str]
    """As they are written, which for some is not as a number."""
    given: Mapping[str, float]
    found: Calibration | None = None
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class ReadOff:
    heading: str
    """The predictor, with its unit."""
    level: str
    method: str
    """How the numbers come about, in words."""
    samples: Sequence[Sample]
    is_cut_short: bool

    def table(self, digits: int) -> TextTable:
        def cells(sample: Sample) -> list[str]:
            found, readings = sample.found, ", ".join(sample.readings)
            if found is None:
                return [sample.name, readings, *[UNDEFINED] * 3, ""]
            numbers = found.estimate, found.low, found.high
            size = max(abs(x) for x in numbers if math.isfinite(x))
            written = (number(x, digits, like=size) for x in numbers)
            return [sample.name, readings, *written, "extrapolated" * found.extrapolated]

        ends = f"{self.level} low", f"{self.level} high"
        return TextTable(
            ["Unknown", "Readings", self.heading, *ends, ""], [*map(cells, self.samples)]
        )

    @property
    def notes(self) -> list[str]:
        """Each once, after the unknowns that it is about."""
        about: dict[str, list[str]] = {}
        for sample in self.samples:
            for note in sample.notes:
                about.setdefault(note, []).append(sample.name)
        cut = [f"Only the first {len(self.samples)} unknowns are worked out."] * self.is_cut_short
        return cut + [f"{listing(names)}: {note}" for note, names in about.items()]


class Calibrator:
    """A study seen as a calibration of one predictor."""

    def __init__(self, study: Study, predictor: str | None = None) -> None:
        if not (study.fit and (numeric := study.fit.design.numeric_predictors)):
            raise InputError("Inverse prediction needs a fit with a numeric predictor.")
        self._study, self._table = study, study.table
        self.fit: Regression = study.fit
        self.predictor = predictor if predictor and predictor in numeric else numeric[0]
        model = self.fit.model
        self.response = model.response.inputs[0]
        others = [name for name in model.inputs if name not in (self.predictor, self.response)]
        self._weighing = [name for name in others if name not in model.predictors]
        self._computed = [name for name in self._weighing if name in study.computations]
        self.asked = [name for name in others if name not in self._computed]
        """The inputs that an unknown needs beside its readings."""

    def rows(self) -> Rows:
        """Those that have a reading but lack the predictor, and are not excluded."""
        response = self._table.column(self.response)
        is_read = ~np.isnan(response.values)
        is_read[list(response.strays)] = True
        is_unknown = is_read & np.isnan(self._table.column(self.predictor).values)
        return without(np.flatnonzero(is_unknown), self._study.excluded)

    def usual(self, name: str) -> str:
        """What is proposed for an input. No weight is, since the interval hangs on it."""
        typical = float(f"{self.fit.observations.typical[name]:.10g}")
        return "" if name in self._weighing else self._table.column(name).spell(typical)

    def proposal(self) -> Unknowns:
        """The table's own unknowns, if it looks like a calibration, by the likeliest names."""
        rows, table, inputs = self.rows(), self._table, self.fit.model.inputs
        texts = [k for k in table.columns if not (table.column(k).is_numeric or k in inputs)]
        variety = {k: len(np.unique(table.column(k).values[rows[:MOST_ROWS]])) for k in texts}
        # A column that is the same for all, such as "unknown", names none of them.
        names = [
            k for k in texts if variety[k] > 1 and not np.isnan(table.column(k).values[rows]).any()
        ]
        label = self._study.document.sheet.label
        return Unknowns(
            from_table=len(self.fit.model.predictors) == 1 and 0 < len(rows) <= MOST_ROWS,
            named_by=label or next(iter(names), None),
        )

    def read_off(self, unknowns: Unknowns, progress: Progress = unwatched) -> ReadOff:
        texts = {name: unknowns.given.get(name, self.usual(name)) for name in self.asked}
        given = {k: self._table.column(k).code(text) for k, text in texts.items() if text.strip()}
        lines = enumerate(map(split_line, unknowns.lines), 1)
        typed = [Sample(name or f"Line {k}", words, given) for k, (name, words) in lines]
        in_table = _pooled(self._in_table(unknowns.named_by, given)) if unknowns.from_table else []
        samples, done = [*in_table, *_pooled(typed)], []
        for k, sample in enumerate(shown := samples[:MOST_UNKNOWNS]):
            progress(k / len(shown))
            try:
                done.append(self._read(sample))
            except InputError as error:
                done.append(replace(sample, notes=[str(error)]))
        unit = self._table.column(self.predictor).unit
        heading = self.predictor + f" ({unit})" * bool(unit)
        model = self.fit.model
        method = (
            "Each estimate is where the fit meets the mean reading. Its interval allows for the "
            "error of the fit and for that of the readings"
        )
        method += f", weighted by {model.weights.label}." if model.weights else "."
        return ReadOff(heading, model.level_label, method, done, len(samples) > len(done))

    def _in_table(self, named_by: str | None, given: Mapping[str, float]) -> Iterator[Sample]:
        table, rows = self._table, self.rows()
        if len(rows) > MOST_ROWS:
            raise InputError(f"{len(rows):,} rows lack {self.predictor}: too many to be unknowns.")
        response = table.column(self.response)
        names = table.column(named_by) if named_by and table.has(named_by) else None
        for row, row_number in zip(rows.tolist(), table.row_numbers(rows), strict=True):
            name = f"Row {row_number:,}"
            if names and not np.isnan(names.values[row]):
                name = names.spell(names.values[row])
            own = {k: float(table.column(k).values[row]) for k in self.asked}
            lent = {k: v for k, v in given.items() if k in self._weighing}
            reading = response.strays.get(row) or response.spell(response.values[row])
            yield Sample(
                name, [reading], lent | {k: v for k, v in own.items() if not math.isnan(v)}
            )

    def _read(self, sample: Sample) -> Sample:
        readings, strays = self._numbers(sample.readings)
        if lacking := [k for k in self.asked if k not in (*sample.given, *self._weighing)]:
            raise InputError(f"It needs a value of {listing(lacking)}.")
        found = calibrate(self.fit.inference, readings, self.predictor, sample.given, self._weigh)
        left_out = [f"“{text}” is left out of the mean, which may bias it." for text in strays]
        return replace(sample, found=found, notes=[*dict.fromkeys(left_out), *found.notes])

    def _numbers(self, texts: Sequence[str]) -> tuple[list[float], list[str]]:
        """Apart from those that only give a limit, or that the table holds as text."""
        column = self._table.column(self.response)
        known = set(column.strays.values())
        strays = [text for text in texts if text[0] in "<>" or text in known]
        if len(strays) == len(texts):
            raise InputError("No reading is a number.")
        try:
            return [column.code(text) for text in texts if text not in strays], strays
        except InputError:
            raise InputError(
                "Write numbers with a decimal point, spaces between them, and a colon after a name."
            ) from None

    def _weigh(self, batch: Batch) -> Batch:
        """Weights from a computed column follow the predictor, as typed-out ones do."""
        for name in self._computed:
            expression = self._study.computations[name].expression
            if set(expression.inputs) <= set(batch.values):
                batch = batch.changed({name: evaluate(expression, batch.values)})
        return batch


def read_off(study: Study, progress: Progress = unwatched) -> ReadOff:
    unknowns = study.document.unknowns or Unknowns()
    return Calibrator(study, unknowns.predictor).read_off(unknowns, progress)


def _pooled(samples: Iterable[Sample]) -> list[Sample]:
    """Those of the same name and inputs are replicates."""
    pools: dict[object, Sample] = {}
    for sample in samples:
        earlier = pools.get(key := (sample.name, *sample.given.items()))
        readings = [*(earlier.readings if earlier else ()), *sample.readings]
        pools[key] = replace(sample, readings=readings)
    return list(pools.values())
