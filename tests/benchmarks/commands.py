"""Each subcommand, from the start of the process to its end."""

import sys
from itertools import islice
from pathlib import Path

from tests.benchmarks.data import ROWS, WIDE, Size, sizes
from tests.benchmarks.measuring import LINEXPLORER, Result, against, process_costs, r_command

FITTED = """
import sys, pandas, statsmodels.formula.api as smf
fit = smf.ols(sys.argv[2], pandas.read_csv(sys.argv[1])).fit()
"""
SUMMARY = FITTED + "print(fit.summary())"
PREDICTION = FITTED + "print(fit.get_prediction(pandas.read_csv(sys.argv[3])).summary_frame())"
LM = "a <- commandArgs(TRUE); summary(lm(as.formula(a[2]), data.table::fread(a[1])))"


def measure(is_quick):
    small_reports = {}
    for size in sizes(is_quick):
        yield from _subcommands(size, small_reports)
    if not is_quick:
        yield from _a_hundred_megabytes()


def _subcommands(size, small_reports):
    given, new = [size.csv(), size.formula], Path("new.csv")
    with size.csv().open() as file:
        new.write_text("".join(islice(file, ROWS[0])))
    ours = {
        "fit": [],
        "predict": [new],
        "subsets": ["--no-cv"] * (size.predictors == WIDE),
        "plot": ["--layout", "Diagnose", "-o", "figure.png"],
        "report": ["-o", "report.html"],
        "code": [],
    }
    commands = {name: [*LINEXPLORER, name, *given, *more] for name, more in ours.items()}
    commands["PDF report"] = [*LINEXPLORER, "report", *given, "-o", "report.pdf"]
    peers = {"fit": [SUMMARY, *given], "predict": [PREDICTION, *given, new]}
    taken = {}
    for name, command in commands.items():
        job = f"linexplorer {name}, {size}"
        if name in peers:
            repeats = 1 if size.rows == ROWS[-1] else 2
            own, peer = process_costs(
                command, [sys.executable, "-c", *peers[name]], repeats=repeats
            )
            taken[name] = own.milliseconds
            yield against(job, own.milliseconds, {"pandas and statsmodels": peer.milliseconds})
            continue
        own = process_costs(command, repeats=1)[0].milliseconds
        small = small_reports.setdefault((name, size.predictors), own)
        if "report" in name and size.rows == ROWS[-1]:
            yield Result(job, own, 3 * taken["fit"] + small, "three fits and a small report")
            yield Result(
                f"{job}: the file", Path(command[-1]).stat().st_size / 1e6, 5, "of 5", "MB"
            )
        else:
            yield Result(job, own)


def _a_hundred_megabytes():
    size = Size(1_000_000, 10)
    messy = size.csv("Results\n\n", separator=";", decimal_comma=True)
    tenfold = size._replace(rows=10 * size.rows).csv()

    def fit(path):
        return [*LINEXPLORER, "fit", path, size.formula]

    job = f"linexplorer fit, {size}"
    own, twin, pandas, r = process_costs(
        fit(size.csv()),
        fit(messy),
        [sys.executable, "-c", SUMMARY, size.csv(), size.formula],
        r_command("data.table", LM, size.csv(), size.formula),
    )
    yield against(job, own.milliseconds, {"pandas and statsmodels": pandas.milliseconds}, 2.5)
    yield against(job, own.milliseconds, {"R's fread and lm": r.milliseconds}, 1.3)
    basis = "twice the clean file"
    yield Result(f"{job}: title, decimal commas", twin.milliseconds, 2 * own.milliseconds, basis)
    (large,) = process_costs(fit(tenfold), repeats=1)
    for value, small, unit in zip(large, own, ("ms", "MB"), strict=True):
        yield Result(f"{job}: ten times the rows", value, 10 * small, "in step", unit)
