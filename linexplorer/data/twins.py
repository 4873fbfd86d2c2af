"""Labels that differ only in case: a slip of typing, or meant, as in the genotypes AA and Aa."""

from collections import Counter
from collections.abc import Sequence

from linexplorer.wording import count


def case_note(name: str, levels: Sequence[str]) -> str:
    """Empty if there are none."""
    if len(set(folded := list(map(str.casefold, levels)))) == len(levels):
        return ""
    counts = Counter(folded)
    twins = [level for level, key in zip(levels, folded, strict=True) if counts[key] > 1]
    more = f" and {count(len(twins) - 2, 'other')}" if len(twins) > 2 else ""
    return f"Labels in “{name}” differ only in case: “{twins[0]}”, “{twins[1]}”{more}"
