"""Short names for model columns, as they would stand in an equation."""

from linexplorer.model.bases import Basis, Levels, Orthogonal, Powers
from linexplorer.model.design import Design, ModelColumn
from linexplorer.model.expression import Chain

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def symbol(design: Design, column: ModelColumn) -> str:
    """Such as x²·[Gentoo]; empty for the intercept."""
    if "scale(" in column.name:
        return column.label
    members = dict(column.product)
    return "·".join(_member(f, members[f]) for f in design.families if f in members)


def lowered(k: int) -> str:
    return str(k).translate(_LOWERED)


def _member(family: Basis, k: int) -> str:
    source = family.source.label
    if isinstance(family, Levels):
        level = family.labels[k - 1]
        are_words = all(len(each) > 2 and each[0].isalpha() for each in family.labels)
        is_telling = are_words and level not in ("TRUE", "FALSE")
        return f"[{level}]" if is_telling else f"[{source} {level}]"
    if isinstance(family, Powers):
        base = f"({source})" if isinstance(family.source, Chain) else source
        return base + (str(k).translate(_RAISED) if k > 1 else "")
    name = "poly" if isinstance(family, Orthogonal) else "ns"
    return f"{name}{lowered(k)}({source})"
