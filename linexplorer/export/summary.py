"""A fit as text for a terminal."""

from collections.abc import Sequence

from linexplorer.analysis.inference import Inference
from linexplorer.export.tables import anova_table, coefficient_table, headline

DIGITS = 6


def summary_text(inference: Inference, notes: Sequence[str]) -> str:
    fit = inference.fit
    weights = f", weighted by {fit.model.weights.label}" if fit.model.weights else ""
    parts = [
        fit.model.formula + weights,
        str(coefficient_table(inference, DIGITS)),
        "   ".join(headline(inference, 4)),
        str(anova_table(fit, DIGITS)) if len(fit.model.terms) > 1 and not fit.estimate else "",
        "\n".join(f"Note: {note}" for note in notes),
    ]
    return plain("\n\n".join(filter(None, parts)))


def plain(text: str) -> str:
    """With the minus sign that other programs read, and no control codes for the terminal."""
    return text.translate(_PLAIN)


_PLAIN = {ord("−"): "-"} | {c: "�" for c in (*range(32), *range(127, 160)) if chr(c) != "\n"}
