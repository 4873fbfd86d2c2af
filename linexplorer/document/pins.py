"""The models that are kept for comparison."""

from dataclasses import replace

from linexplorer.document.document import Document
from linexplorer.model.formula import Model


def is_same(model: Model, other: Model) -> bool:
    """Knots do not count: they are placed anew for new data."""
    return model is other or replace(model, knots={}) == replace(other, knots={})


def is_pinned(document: Document, model: Model) -> bool:
    return any(is_same(model, each) for each in document.pinned)


def compared(document: Document) -> tuple[Model, ...]:
    """The pinned models, and after them the current one if it is not among them."""
    return document.pinned + (document.model,) * (not is_pinned(document, document.model))


def with_pin_toggled(document: Document, model: Model) -> Document:
    others = tuple(each for each in document.pinned if not is_same(model, each))
    return replace(document, pinned=others + (model,) * (others == document.pinned))
