"""The order of a category's levels, which decides its reference level."""

import polars as pl


def sorted_levels(levels: pl.Series) -> pl.Series:
    """As in a dictionary: signs, digits, then letters; accents and capitals only break ties."""
    lower = pl.first().str.to_lowercase().str.normalize("NFD")
    plain = lower.str.replace_all(r"\pM", "").str.replace_all(r"[^\pL\pN]", "\x01$0")
    return levels.to_frame().sort(plain, lower, pl.first(), descending=[False, False, True])[:, 0]


def distinct(cells: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The texts as they first appear, and each cell's place among them."""
    found = cells.drop_nulls().unique(maintain_order=True)
    return found, places_of(cells, found)


def places_of(cells: pl.Series, among: pl.Series) -> pl.Series:
    return cells.cast(pl.Enum(among)).to_physical()


def in_level_order(labels: list[str]) -> list[str]:
    return sorted_levels(pl.Series(labels, dtype=pl.String).unique()).to_list()
