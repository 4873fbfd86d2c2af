"""The `linexplorer` command."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import linexplorer as lx
from linexplorer.analysis.prediction import predict
from linexplorer.data.reading import ReadOptions
from linexplorer.document import linx
from linexplorer.document.document import Document
from linexplorer.document.opening import open_path
from linexplorer.document.replacing import prepared
from linexplorer.document.source import for_another_file
from linexplorer.document.study import Study
from linexplorer.export.records import FIT_KEYS, PREDICTION_KEYS, ROW_KEYS, as_json
from linexplorer.export.summary import DIGITS, plain
from linexplorer.export.tables import prediction_table, row_table
from linexplorer.model.formula import ROBUST_KINDS, Settings
from linexplorer_app.launch import open_window

EPILOG = """without a window:
  linexplorer fit FILE FORMULA [--json] [--rows]        print the summary
  linexplorer predict FILE FORMULA NEW_FILE [--json]    predict the rows of NEW_FILE"""


def main(argv: Sequence[str] | None = None) -> int:
    """Exit status 0 with a result, and 2 with a message when the input is at fault."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    subcommands: dict[str, Callable[[list[str]], None]] = {"fit": _fit, "predict": _predict}
    try:
        if arguments and arguments[0] in subcommands:
            if argv is None:  # a short process: collecting would mostly scan the imported modules
                gc.set_threshold(100_000)
                atexit.register(gc.freeze)
            subcommands[arguments[0]](arguments[1:])
            sys.stdout.flush()
        else:
            _window(arguments)
    except lx.InputError as error:
        print(f"linexplorer: {plain(str(error))}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _window(arguments: list[str]) -> None:
    from importlib.metadata import version

    parser = _parser("linexplorer", "Open the window.", optional=True)
    parser.epilog = EPILOG
    parser.add_argument(
        "--view", action="append", metavar="NAME", help="a view to show; repeatable"
    )
    parser.add_argument("--version", action="version", version=version("linexplorer"))
    given = parser.parse_intermixed_args(arguments)
    open_window(given.file, given.formula, given.view, _settings(given), _reading(given))


def _fit(arguments: list[str]) -> None:
    parser = _parser("linexplorer fit", "Print the summary of a least-squares fit.")
    parser.add_argument("--json", action="store_true", help="print JSON at full precision")
    parser.add_argument("--rows", action="store_true", help="add the results for each row")
    given = parser.parse_intermixed_args(arguments)
    _, fit = _fitted(given)
    if given.json:
        print(as_json(fit, FIT_KEYS + ROW_KEYS * given.rows))
    else:
        print(fit)
        if given.rows:
            print(plain(f"\n{row_table(fit, DIGITS)}"))


def _predict(arguments: list[str]) -> None:
    parser = _parser("linexplorer predict", "Predict the rows of another file.")
    parser.add_argument("new_file", metavar="NEW_FILE", help="a table with the same predictors")
    parser.add_argument("--json", action="store_true", help="print JSON at full precision")
    given = parser.parse_intermixed_args(arguments)
    document, fit = _fitted(given)
    options = for_another_file(document.source.options)
    if document.source.origin is None:
        options |= _reading(given)
    prediction = predict(
        fit.inference, prepared(document, lx.read_table(given.new_file, **options))
    )
    if given.json:
        print(as_json(prediction, PREDICTION_KEYS))
    else:
        print(plain(str(prediction_table(prediction, DIGITS))))
    for note in prediction.notes:
        print(f"Note: {plain(note)}", file=sys.stderr)


def _parser(name: str, description: str, optional: bool = False) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        name, description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    nargs = "?" if optional else None
    parser.add_argument(
        "file",
        metavar="FILE",
        nargs=nargs,
        help="a table or a .linx document; - for standard input",
    )
    parser.add_argument(
        "formula",
        metavar="FORMULA",
        nargs="?",
        help="optional for a document; such as 'y ~ x + log(z)'",
    )
    model = parser.add_argument_group("model options")
    model.add_argument("--weights", metavar="COLUMN", help="a column, or arithmetic such as 1/x^2")
    model.add_argument("--se", type=str.upper, choices=ROBUST_KINDS, help="robust standard errors")
    model.add_argument("--level", type=float, help="of the intervals (default 0.95)")
    model.add_argument(
        "--reference", action="append", metavar="COLUMN=LEVEL", help="a category's reference level"
    )
    reading = parser.add_argument_group("reading options")
    for option in fields(ReadOptions):
        reading.add_argument("--" + option.name.replace("_", "-"), **option.metadata)
    return parser


def _fitted(given: argparse.Namespace) -> tuple[Document, lx.Regression]:
    path, options = Path(given.file), _reading(given)
    if is_saved := linx.is_document(path):
        options = options if "new_file" not in given else {}  # they are then for the new file
    if not (given.formula or is_saved):
        raise lx.InputError("Give a FORMULA after the file, such as 'y ~ x'.")
    study = Study.of(open_path(path, given.formula, _settings(given), options)[0])
    if study.fit is None:
        raise study.problem or AssertionError
    return study.document, study.fit


def _settings(given: argparse.Namespace) -> Settings:
    pairs = [text.partition("=") for text in given.reference or ()]
    return Settings(given.weights, given.se, given.level, {name: level for name, _, level in pairs})


def _reading(given: argparse.Namespace) -> dict[str, Any]:
    values = {option.name: getattr(given, option.name) for option in fields(ReadOptions)}
    return {name: value for name, value in values.items() if value is not None}
