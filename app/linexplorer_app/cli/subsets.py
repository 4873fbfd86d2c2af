"""`linexplorer subsets`"""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from linexplorer.choosing.subsets import subsets_of
from linexplorer.choosing.subsets.results import TIME_LIMIT
from linexplorer.choosing.subsets.validation import validate
from linexplorer.export.records import SUBSET_KEYS, VALIDATION_KEYS, as_json
from linexplorer.progress import Progress, unwatched
from linexplorer_app.cli.options import fitted, new_parser


def run(arguments: list[str]) -> None:
    given = _parser().parse_intermixed_args(arguments)
    _, fit = fitted(given)
    with _progress("Searching") as progress:
        subsets = subsets_of(fit, given.force, given.time_limit, progress)
    cv = subsets.suits_validation and not given.json if given.cv is None else given.cv
    if cv:
        try:
            with _progress("Cross-validating") as progress:
                subsets.cv = validate(fit, subsets.pool, given.time_limit, progress=progress)
        except KeyboardInterrupt:
            cv = False
    if given.json:
        print(as_json(subsets, SUBSET_KEYS + VALIDATION_KEYS * cv))
    else:
        print(subsets.summary(cv))


def _parser() -> argparse.ArgumentParser:
    parser = new_parser("linexplorer subsets", "Print the best subset of the terms of each size.")
    parser.add_argument("--json", action="store_true", help="print JSON at full precision")
    parser.add_argument(
        "--force", action="append", default=[], metavar="TERM", help="keep it in every subset"
    )
    parser.add_argument(
        "--cv",
        action=argparse.BooleanOptionalAction,
        help="cross-validate, which takes ten times as long (default: for the table, not for JSON)",
    )
    parser.add_argument(
        "--time-limit",
        type=float,
        default=TIME_LIMIT,
        metavar="SECONDS",
        help="then give the best so far, as Ctrl+C does (default %(default)g; inf for none)",
    )
    return parser


@contextmanager
def _progress(task: str) -> Iterator[Progress]:
    """On one line of a terminal, which is wiped afterwards."""
    if not sys.stderr.isatty():
        yield unwatched
        return
    line = ""

    def show(share: float) -> None:
        nonlocal line
        if line != (line := f"{task}: {share:4.0%}. Ctrl+C gives what there is so far."):
            print(line, end="\r", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        print(" " * len(line), end="\r", file=sys.stderr, flush=True)
