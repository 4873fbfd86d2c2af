"""A sentence on each statistic, found by the ways in which its name is written."""

import re
import tomllib
from functools import cache
from importlib import resources


@cache
def meanings() -> dict[str, str]:
    file = resources.files("linexplorer_resources") / "glossary.toml"
    return tomllib.loads(file.read_text(encoding="utf-8"))


def explain(text: str) -> list[str]:
    """A sentence for each statistic that the text names.

    >>> [sentence.split()[0] for sentence in explain("Adjusted R² = 0.31     σ̂ = 2")]
    ['Adjusted', 'σ̂']
    """
    sentences = list(meanings().values())
    found = _names().finditer(text.replace("\u00a0", " ").strip())
    return list(dict.fromkeys(sentences[int(str(match.lastgroup)[1:])] for match in found))


@cache
def _names() -> re.Pattern[str]:
    """Words may begin a sentence, but abbreviations keep their case."""
    groups = (
        f"(?P<g{k}>{f'(?i:{name})' if name.islower() and len(name) > 4 else name})"
        for k, name in enumerate(meanings())
    )
    return re.compile("|".join(groups))
