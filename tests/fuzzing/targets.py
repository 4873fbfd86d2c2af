"""Each target makes up an input and uses it as the program would. Only `InputError` may come of it.

It keeps the input in the file `case`, to be looked at after a failure.
"""

import gzip
import io
import json
import tomllib
import warnings
from contextlib import suppress
from dataclasses import replace
from functools import cache

import pandas as pd
import polars as pl
import pyreadstat
import tomli_w

import linexplorer as lx
from linexplorer.document import columns, examples, linx
from linexplorer.document.opening import open_path
from linexplorer.document.split import Split
from linexplorer.document.study import Study
from linexplorer.export.records import FIT_KEYS, ROW_KEYS, as_json
from linexplorer.lessons import files
from linexplorer.lessons.lesson import Lesson, Scene
from linexplorer.lessons.quantities import QUANTITIES, Situation, filled, is_met
from linexplorer.model.arithmetic import FUNCTIONS, SHEET_FUNCTIONS
from tests.backend.data.test_workbooks import ROWS, write_ods, write_xls, write_xlsx
from tests.backend.document.actions import TEXT, trial
from tests.fuzzing.damage import damaged_bytes, damaged_markup, damaged_values, with_member

NAMES = "dose", "dose", "conc", "site", "day", "yield", "`dose`"
ATOMS = [
    "0",
    "1",
    "2",
    "3",
    ".5",
    "40",
    "1e9",
    "1e308",
    "1e999",
    "1e-320",
    ".",
    "pi",
    "TRUE",
    '"north"',
    "''",
    '"2024-03-09"',
    "nothing",
]
CALLS = [*FUNCTIONS, *SHEET_FUNCTIONS, *["I", "factor", "scale", "poly", "ns", ""] * 3]
SHAPES = [
    "{x}",
    "{x}",
    "I({x})",
    "log({x})",
    "factor({x})",
    "scale({x})",
    "poly({x},{k})",
    "ns({x},{k})",
    "({x}+.)^{k}",
]
SIGNS = [*"+++-*/:^<>&|", "==", "!=", "**"]
LITTER = [*"()`\"'\\~,=!−\n\0é²٣", "raw = TRUE", "df = 2", "degree = ", "{{", "@"]
PIECES = [
    *',,,;;\t|  "#\n\n\n\n\r-.:%$é−\0\ufeff',
    *[
        "1",
        "2.5",
        "x",
        "NA",
        "Total",
        "3/4/05",
        "1,234",
        "2020-01-01",
        "12:30",
        "0",
        "-99",
        "(kg)",
        "<0.1",
        "1e999",
        "inf",
        "TRUE",
        "٣",
        "２",
    ],
    *("31 Feb 2020", "0000-00-00", "9999-12-31T24:00+25:00", "9" * 400, "sep=;\n"),
]
OPTIONS = {
    "separator": ["comma", "space", ";", "é", "1", "\\"],
    "decimal": ["point", "comma"],
    "header_row": [0, 1, 3, 10**9, 10**30],
    "last_row": [1, 4, 10**9, 10**30],
    "range": ["B2:C", "A1:A1", "C3", "ZZZ999999999", ":B"],
    "encoding": ["utf_16", "cp1251", "utf_7", "idna"],
    "missing": ["1", "x,not NA", "(", "nan"],
    "date_order": ["dmy", "mdy", "ymd"],
    "types": ["dose=text", "site=number", "day=number", "dose=date", "V1=date", "kg=text"],
}


def formula(rng, case):
    response = _expression(rng, NAMES, 1) if rng.random() < 0.3 else "yield"
    terms = _term(rng) + "".join(
        rng.choice("++++*:/-") + _term(rng) for _ in range(rng.randrange(4))
    )
    text = _littered(f"{response} ~ {terms}", rng)
    case.write_text(text, encoding="utf-8")
    fit = lx.fit(text, _trial().source.table)
    _use(fit)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # its notes
        fit.predict(_trial().source.table)


def expression(rng, case):
    """As a computed column, a filter, and a lesson's number and goal."""
    text = _littered(_expression(rng, NAMES, rng.randint(1, 3)), rng)
    quantity = _littered(_expression(rng, [*QUANTITIES, "coef.dose", "sd.site", "mean.x"], 2), rng)
    case.write_text(f"{text}\n{quantity}", encoding="utf-8")
    with suppress(lx.InputError):
        columns.with_computed(_trial(), "new", text).table()
    with suppress(lx.InputError):
        _use(Study.of(columns.with_filters(_trial(), [text])).fit)
    situation = Situation.of(Study.of(_trial()))
    filled(f"{{{{{quantity}}}}} {{{{{quantity} @ yield ~ {text}}}}}", situation)
    is_met(f"{quantity} > 0", situation)


def text(rng, case):
    lines = TEXT if rng.random() < 0.6 else ""
    for _ in range(rng.randint(1, 6 if lines else 40)):
        at = rng.randint(0, len(lines))
        lines = lines[:at] + rng.choice(PIECES) + lines[at + rng.choice([0, 0, 1, 5]) :]
    data = lines.encode(rng.choice(["utf_8"] * 8 + ["utf_16", "cp1252"]), "replace")
    data = gzip.compress(data) if rng.random() < 0.05 else data
    _read(damaged_bytes(data, rng) if rng.random() < 0.15 else data, rng, case)


def workbook(rng, case):
    data = _sound(kind := rng.choice(["xlsx", "xlsx", "ods", "xls"]), case.parent)
    if kind == "xls" or rng.random() < 0.1:
        _read(damaged_bytes(data, rng), rng, case)
    else:
        _read(with_member(data, rng, damaged_markup, "sheet|styles|shared|content"), rng, case)


def parquet(rng, case):
    _read(damaged_bytes(_sound("parquet", case.parent), rng), rng, case)


def spss(rng, case):
    _read(damaged_bytes(_sound(rng.choice(["sav", "zsav"]), case.parent), rng), rng, case)


def stata(rng, case):
    _read(damaged_bytes(_sound("dta", case.parent), rng), rng, case)


def document(rng, case):
    def manifest(data, rng):
        return json.dumps(damaged_values(json.loads(data), rng))

    def cells(data, rng):
        values = damaged_values(pl.read_parquet(data).to_dict(as_series=False), rng)
        with suppress(Exception):  # they may make no frame
            pl.DataFrame(values).write_parquet(packed := io.BytesIO())
            return packed.getvalue()
        return damaged_bytes(data, rng)

    linx.write(case, rng.choice(_documents()), {}, lambda _: None)
    damage, among = rng.choice([(manifest, "json")] * 4 + [(cells, "parquet"), (damaged_bytes, "")])
    data = with_member(case.read_bytes(), rng, damage, among)
    case.write_bytes(damaged_bytes(data, rng) if rng.random() < 0.1 else data)
    opened, _ = open_path(case)
    _use(Study.of(opened).fit)
    linx.write(case.with_suffix(".again"), opened, {}, lambda _: None)


def lesson(rng, case):
    if rng.random() < 0.3:
        sound = rng.choice(list(files.bundled().values())).read_text(encoding="utf-8")
    else:
        scene = Scene(rng.choice(_documents()), {}, "One", "{{slope}}", "Tilt it.", "slope < 0")
        files.write(case, Lesson("Sound", (scene,)))
        sound = case.read_text(encoding="utf-8")
    try:
        data = tomli_w.dumps(damaged_values(tomllib.loads(sound), rng)).encode()
    except TypeError:  # TOML has no null
        data = damaged_bytes(sound.encode(), rng)
    case.write_bytes(data)
    for scene in (opened := files.load(case)).scenes:
        situation = Situation.of(Study.of(scene.document))
        filled(scene.text + scene.task, situation)
    files.write(case.with_suffix(".again"), opened)


def screen(rng, case):
    """One view's settings, or the layout. The view must be drawn, and the work must still save."""
    from linexplorer_app.views import VIEWS
    from tests.app.sturdiness.hands import pause

    window, name = _window(), rng.choice(VIEWS).name
    window.docks.clear()
    window.docks.side_by_side([name, "summary"])
    saved = json.loads(json.dumps(window.session.screen()))
    if rng.random() < 0.2:
        saved = damaged_values(saved, rng)
    else:
        settings = saved["views"][name]
        for key in rng.sample(list(settings), min(len(settings), 3)):
            settings |= damaged_values({key: settings[key]}, rng)

    def manifest(data, rng):
        return json.dumps(json.loads(data) | {"screen": saved})

    window.save(sound := case.with_suffix(".linx"))
    case.write_bytes(with_member(sound.read_bytes(), rng, manifest, "json"))
    window.open(case)
    window.workspace.worker.wait()
    pause()
    window.docks.grab()
    window.teaching.situation()
    window.save(sound)


def _expression(rng, names, depth):
    if depth == 0 or rng.random() < 0.2:
        return rng.choice(names if rng.random() < 0.75 else ATOMS)
    first, second, third = (_expression(rng, names, depth - 1) for _ in range(3))
    if rng.random() < 0.5:
        return f"{rng.choice(['', '', '', '-', '!'])}{first} {rng.choice(SIGNS)} {second}"
    more = rng.choice(["", "", "", f", {rng.choice(ATOMS)}", f", {second}, {third}"])
    return f"{rng.choice(CALLS)}({first}{more})"


def _term(rng):
    shape = rng.choice(SHAPES)
    inner = _expression(rng, NAMES, rng.choice([0, 0, 0, 1, 3]))
    return shape.format(x=inner, k=rng.choice([*"1223", rng.choice(ATOMS)]))


def _littered(text, rng):
    at = rng.randint(0, len(text))
    match rng.randrange(20):
        case 0 | 1 | 2:
            return text[:at] + rng.choice(LITTER) + text[at + rng.randrange(2) :]
        case 3:
            return (
                text[:at] + text[at : at + rng.randint(1, 9)] * rng.choice([30, 3000]) + text[at:]
            )
    return text


def _use(fit):
    if fit:
        str(fit), as_json(fit, FIT_KEYS + ROW_KEYS)


def _read(data, rng, case):
    chosen = rng.sample(list(OPTIONS), rng.choice([0, 0, 0, 1, 2]))
    options = {name: rng.choice(OPTIONS[name]) for name in chosen}
    case.write_bytes(data)
    case.with_suffix(".options").write_text(repr(options), encoding="utf-8")
    opened, _ = open_path(case, options=options)
    _use(Study.of(opened).fit)
    for name in (table := opened.table()).columns:
        with suppress(lx.InputError):
            table[name]
    linx.write(case.with_suffix(".again"), opened, {}, lambda _: None)


_trial = cache(trial)


@cache
def _documents():
    edited = columns.with_computed(trial("yield ~ ns(dose, 2) + site"), "twice", "2 * dose")
    edited = columns.with_filters(edited, ["dose > 1"])
    edited = Study.of(edited).document
    rows = edited.table().ids_of(pd.RangeIndex(3).to_numpy())
    edited = edited.with_edits(edited.edits.excluding(rows[:1], "spilt").deleting(rows[2:]))
    generated = examples.presets()[0].load()
    generated = replace(generated, split=Split(), guess={"x": 1.0}, pinned=(generated.model,))
    return edited, generated


@cache
def _sound(kind, folder):
    path = folder / f"sound.{kind}"
    frame = pd.DataFrame(
        {
            "dose": [3, 1, 2, 1],
            "site": ["north", "süd", "", "north"],
            "day": pd.date_range("2024-03-04", periods=4),
            "kg": [0.5, None, 2, 3],
        }
    )
    labels = {"variable_value_labels": {"dose": {1: "low", 2: "medium", 3: "high"}}}
    if kind == "parquet":
        pl.DataFrame(frame.to_dict("list")).write_parquet(path, compression="uncompressed")
    elif kind == "dta":
        pyreadstat.write_dta(frame, str(path), **labels)
    elif kind in ("sav", "zsav"):
        pyreadstat.write_sav(frame, str(path), compress=kind == "zsav", **labels)
    else:
        {"xlsx": write_xlsx, "xls": write_xls, "ods": write_ods}[kind](path, {"Yield": ROWS})
    return path.read_bytes()


@cache
def _window():
    from linexplorer_app import explore
    from tests.app.driving import plane_data

    return explore(plane_data(), "y ~ a + b", views=[], block=False)
