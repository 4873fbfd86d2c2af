"""Reference data that is kept beside the checkout. Tests that need it skip where it is absent."""

import json
from pathlib import Path

import pytest

REFERENCE = Path(__file__).parents[2] / "shared" / "reference"

needs_reference = pytest.mark.skipif(not REFERENCE.is_dir(), reason="no reference data")


def load_cases(name):
    path = REFERENCE / name
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else []
