"""Reading and writing. The peers are told the form of each file, which ours has to find out."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyreadstat

import linexplorer as lx
from linexplorer.document import linx
from linexplorer.document.opening import open_path
from linexplorer.export.table_files import write_table
from tests.benchmarks.data import ROWS, Size, generator, labels, sizes
from tests.benchmarks.measuring import Result, best_time, race_at


def measure(is_quick):
    for size in sizes(is_quick):
        yield from _everyday(size)
    yield from _awkward_text(Size(ROWS[1 if is_quick else 2], 10))
    yield from _other_programs(Size(ROWS[1] if is_quick else 100_000, 10))


def _read(form, size, path, by_pandas):
    job = f"read {form}, {size}"
    assert len(lx.read_table(path)) == size.rows
    return race_at(size.rows, job, lambda: lx.read_table(path), {"pandas": by_pandas})


def _everyday(size):
    yield _read("CSV", size, path := size.csv(), lambda: pd.read_csv(path))
    document, _ = open_path(path, size.formula)
    table, saved = document.source.table, Path("saved.linx")
    for name, run in {
        "write CSV": lambda: write_table(Path("written.csv"), table),
        "write Parquet": lambda: write_table(Path("written.parquet"), table),
        "read Parquet": lambda: lx.read_table("written.parquet"),
        "save a document": lambda: linx.save(saved, document, {}),
        "open a document": lambda: linx.load(saved),
    }.items():
        yield Result(f"{name}, {size}", best_time(run))


def _awkward_text(size):
    frame, path = pl.read_csv(size.csv()), Path("awkward.txt")
    seconds = np.sort(generator(size.rows).integers(1.5e9, 1.7e9, size.rows))
    moments = pl.Series("time", 1000 * seconds).cast(pl.Datetime("ms"))
    names = pl.Series("group", labels(size.rows, 12))
    gaps = pl.int_range(pl.len()) % 997 == 996

    def text(frame, **form):
        return frame.write_csv(float_precision=6, **form)

    def timed(form):
        return text(frame.with_columns(moments), datetime_format=form), {
            "parse_dates": ["time"],
            "date_format": form,
        }

    def aligned():
        padded = frame.select(pl.all().round(4).cast(pl.String).str.pad_start(12))
        return text(
            padded.rename(lambda name: name.rjust(12)), separator=" ", quote_style="never"
        ), {"sep": r"\s+"}

    for form, make in {
        "with a footer": lambda: (text(frame) + "\nSource: a survey\n", {"nrows": size.rows}),
        "with late NA": lambda: (
            text(frame.select(pl.when(~gaps).then(pl.exclude("y")), "y"), null_value="NA"),
            {},
        ),
        "with labels": lambda: (text(frame.with_columns(names)), {"dtype": {"group": "category"}}),
        "with ISO times": lambda: timed("%Y-%m-%d %H:%M:%S"),
        "with other times": lambda: timed("%d/%m/%Y %H:%M"),
        "in aligned columns": aligned,
    }.items():
        content, told = make()
        path.write_text(content)
        yield _read(f"text {form}", size, path, lambda told=told: pd.read_csv(path, **told))
    path.write_bytes(gzip.compress(size.csv().read_bytes(), 1))
    yield _read("gzipped CSV", size, path, lambda: pd.read_csv(path, compression="gzip"))


def _other_programs(size):
    frame = pd.read_csv(size.csv()).assign(group=labels(size.rows, 12))
    table, sheet = lx.fit("y ~ x1", frame).observations.table, Path("by pandas.xlsx")
    yield race_at(
        size.rows,
        f"write xlsx, {size}",
        lambda: write_table(Path("written.xlsx"), table),
        {"pandas with XlsxWriter": lambda: frame.to_excel(sheet, index=False, engine="xlsxwriter")},
    )
    yield _read("xlsx", size, sheet, lambda: pd.read_excel(sheet, engine="calamine"))
    frame.to_stata("data.dta", write_index=False)
    yield _read("Stata", size, "data.dta", lambda: pd.read_stata("data.dta"))
    pyreadstat.write_sav(frame, "data.sav")
    yield _read("SPSS", size, "data.sav", lambda: pd.read_spss("data.sav"))
