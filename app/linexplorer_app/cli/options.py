"""The arguments that every subcommand takes: the file, the model, and how to read."""

import argparse
from dataclasses import fields
from pathlib import Path
from typing import Any

import linexplorer as lx
from linexplorer.data.reading import ReadOptions
from linexplorer.document import linx
from linexplorer.document.document import Document
from linexplorer.document.opening import open_path
from linexplorer.document.study import Study
from linexplorer.model.formula import ROBUST_KINDS, Settings
from linexplorer.model.method import METHODS


def new_parser(name: str, description: str, optional: bool = False) -> argparse.ArgumentParser:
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
    model.add_argument("--method", type=str.lower, choices=METHODS, help="(default ols)")
    model.add_argument("--penalty", type=float, metavar="LAMBDA", help="of ridge or lasso")
    model.add_argument("--quantile", type=float, metavar="TAU", help="(default 0.5)")
    reading = parser.add_argument_group("reading options")
    for option in fields(ReadOptions):
        reading.add_argument("--" + option.name.replace("_", "-"), **option.metadata)
    return parser


def opened(given: argparse.Namespace) -> tuple[Document, linx.Screen | None]:
    path, options = Path(given.file), reading_from(given)
    if is_saved := linx.is_document(path):
        options = options if "new_file" not in given else {}  # they are then for the new file
    if not (given.formula or is_saved):
        raise lx.InputError("Give a FORMULA after the file, such as 'y ~ x'.")
    return open_path(path, given.formula, settings_from(given), options)


def fitted(given: argparse.Namespace) -> tuple[Study, lx.Regression]:
    study = Study.of(opened(given)[0])
    if study.problem and study.table.notes:  # how the file was read may be the cause
        raise lx.InputError(f"{study.problem} On reading the file: {'; '.join(study.table.notes)}.")
    return study, study.require_fit()


def settings_from(given: argparse.Namespace) -> Settings:
    pairs = [text.partition("=") for text in given.reference or ()]
    reference = {name: level for name, _, level in pairs}
    return Settings(
        given.weights, given.se, given.level, reference, given.method, given.penalty, given.quantile
    )


def reading_from(given: argparse.Namespace) -> dict[str, Any]:
    values = {option.name: getattr(given, option.name) for option in fields(ReadOptions)}
    return {name: value for name, value in values.items() if value is not None}
