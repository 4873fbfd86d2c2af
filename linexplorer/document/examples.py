"""Documents to start from: generated presets, and the real samples that come with the program."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib import resources

import numpy as np

from linexplorer.data.frames import as_table
from linexplorer.data.generator import Recipe
from linexplorer.data.reading import read_table
from linexplorer.document.document import Document
from linexplorer.document.source import Source

LINE = Recipe(n=200, coefficients=(4.0, 5.0), noise=2.0, seed=1)
PLANE = Recipe(n=200, coefficients=(0.0, 10.0, -2.0), noise=1.0, seed=1)
QUIET = Recipe(n=1000, coefficients=(0.0, 0.0, 0.0), noise=0.01, seed=1).with_random_coefficients(3)


@dataclass(frozen=True)
class Example:
    title: str
    load: Callable[[], Document]


def first_screen() -> Document:
    """Few enough points that one drag swings the line."""
    return Document.generated(replace(LINE, n=15), "A line")


def presets() -> list[Example]:
    quiet = replace(QUIET, coefficients=(0.0, *QUIET.coefficients[1:]))
    recipes = {"A line": LINE, "A plane": PLANE, "A plane with little noise": quiet}
    return [
        Example("A line, 15 points", first_screen),
        *(
            Example(f"{name}, {recipe.n:,} points", partial(Document.generated, recipe, name))
            for name, recipe in recipes.items()
        ),
        Example("Three points", partial(_by_hand, "Three points", [0.1, 0.5, 0.9], [2, 8, 5])),
        Example("A blank sheet", partial(_by_hand, "Blank sheet", [], [])),
    ]


@cache
def samples() -> list[Example]:
    index = resources.files("linexplorer_resources") / "samples" / "index.toml"
    entries = tomllib.loads(index.read_text(encoding="utf-8"))["sample"]
    return [Example(entry["title"], partial(_sample, **entry)) for entry in entries]


def _by_hand(name: str, x: list[float], y: list[float]) -> Document:
    table = as_table({"x": np.array(x, dtype=float), "y": np.array(y, dtype=float)})
    return Document.of(Source(table, name), "y ~ x")


def _sample(title: str, file: str, formula: str, credit: str) -> Document:
    with resources.as_file(resources.files("linexplorer_resources") / "samples" / file) as path:
        return Document.of(Source(read_table(path), title, credit), formula)
