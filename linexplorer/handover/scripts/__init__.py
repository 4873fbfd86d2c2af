"""Writes an analysis as a script that someone can run without linexplorer."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from linexplorer.document.sheet import Plan, base_column
from linexplorer.document.study import Study
from linexplorer.errors import InputError
from linexplorer.handover.rows import whole_table
from linexplorer.handover.scripts import preparing
from linexplorer.handover.scripts.python import fitting as python_fitting
from linexplorer.handover.scripts.python import reading as python_reading
from linexplorer.handover.scripts.python.syntax import Python
from linexplorer.handover.scripts.r import fitting as r_fitting
from linexplorer.handover.scripts.r import reading as r_reading
from linexplorer.handover.scripts.r.syntax import R
from linexplorer.handover.scripts.reading import Reading, Wanted, rehearse
from linexplorer.handover.scripts.splitting import Irregular
from linexplorer.handover.scripts.syntax import Syntax, comment
from linexplorer.progress import Progress, unwatched
from linexplorer.regression import Regression
from linexplorer.wording import count

HOLDS_DATA = "This script holds them"


@dataclass(frozen=True)
class Language:
    syntax: type[Syntax]
    read: Callable[[Any, Reading], list[str]]
    write_fit: Callable[[Any, Regression, list[str]], list[str]]


LANGUAGES = {
    "python": Language(Python, python_reading.read, python_fitting.write_fit),
    "r": Language(R, r_reading.read, r_fitting.write_fit),
}


def write_script(
    study: Study, language: str, path: str | None = None, progress: Progress = unwatched
) -> str:
    """A script in "python" or "r" that repeats the analysis and prints the coefficient table.

    It reads the data's file at `path`, by default under its bare name. Where there is no file, or
    a short script could not read it rightly, it holds the data itself. It warns if its estimates
    are not those of `study`.
    """
    document, fit = study.document, study.require_fit()
    if not fit.rank:
        raise InputError("The model has no coefficient to estimate, so there is nothing to repeat.")
    writer = LANGUAGES[language]
    syntax = writer.syntax(whole_table(document))
    plans = preparing.needed_plans(document, syntax.table)
    parts = [
        _loading(writer, syntax, study, plans, path or document.source.name, progress),
        preparing.editing(syntax, study, plans),
        writer.write_fit(syntax, fit, preparing.screening(syntax, fit)),
    ]
    body = "\n\n".join("\n".join(lines) for lines in parts if lines)
    # Python takes an encoding from a comment in the first two lines, so they hold no user's text.
    heading = ["# Repeats an analysis that was made in linexplorer.", "#", comment(fit.formula)]
    if fit.model.is_selected:
        heading.append(comment("A search chose these terms, so the p-values are too small."))
    return "\n\n".join(["\n".join(heading), *syntax.preamble(body), body + "\n"])


def caution_for(study: Study, script: str) -> str:
    """What must be known before a script is passed on: it may hold rows that seem to be gone."""
    return _unseen_rows(study) if HOLDS_DATA in script else ""


def _unseen_rows(study: Study) -> str:
    unseen = study.document.row_count - len(study.table)
    return f"It includes {count(unseen, 'deleted or filtered row')}." if unseen else ""


def _loading(
    writer: Language, syntax: Syntax, study: Study, plans: list[Plan], path: str, progress: Progress
) -> list[str]:
    source = study.document.source
    loaded = source.table
    columns = [Wanted(p.name, p.origin, base_column(loaded, p)) for p in plans if p.origin]
    if not columns:  # every needed column was typed in, but the rows must come from somewhere
        first = loaded.columns[0]
        columns = [Wanted(syntax.table.unused_name(first), first, loaded.column(first))]
    dates = [comment("Dates count in days since 1970-01-01.")] * any(
        wanted.column.kind == "date" for wanted in columns
    )
    with suppress(Irregular):
        return [*dates, *writer.read(syntax, rehearse(source, columns, path, progress))]
    why = f"{HOLDS_DATA}, as it has no file to read."
    if source.path:
        why = f"{HOLDS_DATA} as they were read, as it could not get the same from the file."
    credit = f" ({source.credit})" * bool(source.credit)
    return [
        comment(f"The data: {source.name}{credit}."),
        comment(f"{why} {_unseen_rows(study)}".rstrip()),
        *dates,
        *syntax.hold(columns),
    ]
