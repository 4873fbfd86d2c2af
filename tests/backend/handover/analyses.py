"""A spread of analyses, each made from files that are written into a folder."""

import csv
import gzip
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import polars as pl
import pyreadstat
import xlsxwriter

from linexplorer.data.generator import Recipe
from linexplorer.document import cells, columns, linx
from linexplorer.document.document import Document
from linexplorer.document.opening import open_path
from linexplorer.document.source import Origin
from linexplorer.document.split import Split
from linexplorer.document.study import Study
from linexplorer.model.expression import Name, Text
from linexplorer.model.formula import Settings

AWKWARD = [
    *("<b>x</b>", "a & b", "50%_\\", '"); quit()', "=1+1", "a`b", "größe 東", "it's {x}"),
    *("if", "...", "data", "a|b *c*"),
]
N = 60
rng = np.random.default_rng(5)
X, Z = rng.uniform(1, 9, N).round(2), rng.normal(size=N).round(3)
Y = (3 + 2 * X - Z + rng.standard_t(3, N)).round(3)
GROUP = rng.choice(["b", "a", "C", "None"], N).tolist()
DAYS = [datetime(2021, 1, 13) + timedelta(days=7 * k) for k in range(N)]
PLAIN = {
    "y": Y,
    "x": X,
    "z": Z,
    "g": GROUP,
    "h": rng.choice(["on", "off"], N).tolist(),
    "k": rng.integers(0, 3, N) * 5,
    "big": rng.integers(10**9, 2 * 10**9, N),
    "w": rng.integers(1, 5, N),
    "one": ["only"] * N,
    "gap": [("NA" if k % 7 == 3 else v) for k, v in enumerate(rng.normal(size=N).round(2))],
    "day": [f"{day:%Y-%m-%d}" for day in DAYS],
    "stamp": 1_700_000_000 + 60 * rng.permutation(N),
}


def comma(value):
    return str(value).replace(".", ",")


def write_csv(path, table):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([table, *zip(*table.values(), strict=True)])


def write_files(folder):
    write_csv(folder / "plain.csv", PLAIN)
    (folder / "plain.gz").write_bytes(gzip.compress((folder / "plain.csv").read_bytes()))
    rows = [f"{comma(x)};{comma(y)};{g}" for x, y, g in zip(X, Y, GROUP, strict=True)]
    (folder / "title.csv").write_text("\n".join(["Messung vom Montag", "x;y;g", *rows]))
    lines = ["Versuch 3", "", "Größe;y;g", "(m);(kg);", *rows[:20], "", "# Pause", *rows[20:]]
    (folder / "units.csv").write_text("\r\n".join([*lines, "", "Quelle: wir"]), encoding="cp1252")
    write_csv(
        folder / "dressed.csv",
        {
            "cost": [f"${1000 * x:,.2f}" if x > 2 else f"(${x:.2f})" for x in X],
            "share": ["<LOD" if k % 9 == 0 else f"{y}%" for k, y in enumerate(Y)],
            "z": [-999 if k % 11 == 0 else z for k, z in enumerate(Z)],
            "when": [f"{day:%d.%m.%Y} 13:45" for day in DAYS],
            "g": [" a " if k == 2 else "?" if k == 4 else g for k, g in enumerate(GROUP)],
        },
    )
    spaced = (f"{x:8.2f} {y:9.3f}  {g}" for x, y, g in zip(X, Y, GROUP, strict=True))
    (folder / "spaced.txt").write_text("\n".join(["       x         y  g", *spaced]))
    write_csv(folder / "clock.csv", {"y": Y, "t": [f"{k % 20 + 2}:{k:02}" for k in range(N)]})
    labels = [*AWKWARD[:6], "two\nlines"]
    awkward = {name: rng.normal(size=N).round(3) for name in AWKWARD}
    write_csv(folder / "awkward.csv", {"y": Y, **awkward, "label": np.resize(labels, N)})

    with xlsxwriter.Workbook(folder / "book.xlsx") as book:
        book.add_worksheet("Notes").write(0, 0, "See the next sheet")
        sheet = book.add_worksheet('Run "2"')
        sheet.write(0, 1, "A title")
        sheet.write_row(2, 1, ["y", "share", "day", "g"])
        sheet.write_column(3, 1, Y)
        sheet.write_column(3, 2, X / 100, book.add_format({"num_format": "0.0%"}))
        sheet.write_column(3, 3, DAYS, book.add_format({"num_format": "yyyy-mm-dd"}))
        sheet.write_column(3, 4, GROUP)
    frame = pl.DataFrame({"y": Y, "x": X, "k": PLAIN["k"].astype(float), "g": GROUP})
    frame.with_columns(day=pl.Series(DAYS)).write_parquet(folder / "typed.parquet")
    named = {"k": {0: "none", 5: "some", 10: "many"}}
    pyreadstat.write_sav(frame, folder / "typed.sav", variable_value_labels=named)


def opened(file, formula, options=None, **settings):
    return lambda folder: open_path(folder / file, formula, Settings(**settings), options)[0]


def plain(formula, **settings):
    return opened("plain.csv", formula, **settings)


def with_formula(document, formula):
    return document.with_model(document.model.with_formula(formula, document.table()))


def edited(folder):
    document = Study.of(plain("y ~ ns(x, 3) + g")(folder)).document
    document = columns.renamed(document, "x", "dose in mg")
    document = cells.with_cells(
        document, np.array([1, 4]), {"dose in mg": np.array([12.5, np.nan])}
    )
    document, added = cells.with_empty_rows(document, 2)
    new = {"y": np.array([7.0, 8.0]), "dose in mg": np.array([2.0, 3.0]), "z": np.array([0.0, 1])}
    document = cells.with_cells(document, added, new | {"g": np.array(["new", "a"], object)})
    edits = document.edits.deleting(np.arange(10, 16)).excluding(np.array([20, 22]))
    document = document.with_edits(edits.excluding(np.array([30]), 'spilt\n"); quit()'))
    document = columns.with_filters(document, ["z > -1.5"])
    return replace(document, split=Split(0.2, seed=3))


def computed(folder):
    document = plain("y ~ x")(folder)
    for name, expression in {
        "sign": 'ifelse(gap > 0, "up", ifelse(z > 0, "mixed", "down"))',
        "late": 'day >= "2021-06-01" | !(gap < 0.5)',
        "rough": "round(x / 2 + 0.005, 2) + floor(z) * is.na(gap) - 2^-z * pi",
        "chosen": 'ifelse(k, x, -x) * (g != "a")',
    }.items():
        document = columns.with_computed(document, name, expression)
    document = columns.with_filters(document, ["gap != 0.31 | x > 5", '!(h == "on" & x < 2)'])
    return with_formula(document, "y ~ sign + late + rough + chosen")


def retyped(folder):
    document = columns.with_column(columns.with_kind(plain("y ~ x")(folder), "k", "text"), "mine")
    document = cells.with_cells(document, np.arange(40), {"mine": Z[:40] ** 2})
    return with_formula(document, "y ~ k + mine")


def awkward(folder):
    document = opened("awkward.csv", "y ~ .")(folder)
    return columns.with_filters(document, [f"label != {Text(AWKWARD[3])} | {Name('a`b')} > 0"])


def reopened(folder):
    linx.save(folder / "saved.linx", edited(folder), {})
    return open_path(folder / "saved.linx")[0]


def pasted(folder):
    source = Origin('Pasted\n"); quit()', content=(folder / "awkward.csv").read_bytes()).read({})
    return Document.of(source, "y ~ .")


def changed_since(folder):
    write_csv(folder / "changing.csv", {"x": X, "y": Y})
    document = opened("changing.csv", "y ~ x")(folder)
    write_csv(folder / "changing.csv", {"x": X, "y": Y + 1})
    return document


def generated(folder):
    document = Document.generated(Recipe(n=8000, coefficients=(1.0, 2.0, 3.0)), "A plane")
    document = document.with_edits(document.edits.excluding(np.arange(5, 900)))
    return replace(document, split=Split(0.5))


FORMULAS = [
    *("y ~ x", "y ~ 1", "y ~ 0 + x", "sqrt(x) ~ z * y + z^2", "x / z ~ I(-x) + sin(2 * pi * y)"),
    *("y ~ x * g + h", "y ~ 0 + g", "y ~ 0 + g + g:x", "y ~ g:h", "y ~ g / x + factor(k)"),
    *("y ~ poly(x, 3) * h", "y ~ poly(x, 2, raw = T) + ns(z, 3)", "y ~ scale(x) + I(scale(z)^2)"),
    *("y ~ poly(x, 2) + ns(z, 4) + gap", "y ~ poly(gap, 2) + scale(x)", "y ~ log(z) + log(k)"),
    *("y ~ x + z + I(x - z)", "y ~ x + one", "y ~ big:w + day", "y ~ stamp", "y ~ . - gap - one"),
]
FROM_FILES = {
    **{formula: plain(formula) for formula in FORMULAS},
    **{se: plain("y ~ x + g", se=se, weights="1/x^2") for se in ("HC0", "HC1", "HC2", "HC3")},
    "weights with zeros": plain("y ~ x", weights="k", level=0.9),
    "references": plain("y ~ g + factor(k)", reference={"g": "C", "k": "10"}),
    **{
        f"{method} {formula} {weights}": plain(formula, method=method, weights=weights, **more)
        for method, more in {
            "ridge": {"penalty": 0.3},
            "lasso": {"penalty": 0.2},
            "huber": {},
            "quantile": {"quantile": 0.31},
        }.items()
        for formula, weights in [("y ~ x + z", None), ("y ~ x + g", "w"), ("y ~ 0 + x", "w")]
    },
    "huber on timestamps": plain("y ~ x + stamp", method="huber", weights="w"),
    "quantile on timestamps": plain("y ~ x + stamp", method="quantile", quantile=0.31),
    "quantile of tiny numbers": plain("I(y / 1e7) ~ x + z", method="quantile", quantile=0.31),
    "quantile of huge numbers": plain("I(y * 1e9) ~ x + z", method="quantile", quantile=0.31),
    "cross-validated": plain("y ~ x + z + gap", method="lasso"),
    "ridge with a constant": plain("y ~ x + I(0.1 + 0 * z)", method="ridge", penalty=0.1),
    "title and commas": opened("title.csv", "y ~ x + g"),
    "units and footer": opened("units.csv", "y ~ Größe + g"),
    "dressed": opened("dressed.csv", "share ~ cost + z + when + g", {"missing": "-999"}),
    "range": opened("plain.csv", "x ~ z", {"range": "B1:D40"}),
    "spaced": opened("spaced.txt", "y ~ x + g"),
    "gzip": opened("plain.gz", "y ~ x"),
    "workbook": opened("book.xlsx", "y ~ share + day + g"),
    "spss": opened("typed.sav", "y ~ x + k + g"),
    "spaces in names": opened("awkward.csv", "`a & b` ~ `<b>x</b>` * `=1+1` + `if` + `größe 東`"),
    **{make.__name__: make for make in (edited, computed, retyped, awkward)},
}
HOLDING_DATA = {
    "clock times": opened("clock.csv", "y ~ t"),
    **{make.__name__: make for make in (reopened, pasted, changed_since, generated)},
}
ANALYSES = FROM_FILES | HOLDING_DATA | {"parquet": opened("typed.parquet", "y ~ day + g")}
