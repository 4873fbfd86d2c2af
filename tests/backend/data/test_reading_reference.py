"""Clean public files need no assumption and no question."""

import pytest

from linexplorer.data.reading import read_table
from tests.reference import REFERENCE, needs_reference

pytestmark = needs_reference


@pytest.mark.parametrize("path", sorted(REFERENCE.glob("[nte]*/*.csv")), ids=lambda path: path.name)
def test_clean_file_is_read_whole_and_without_notes(path):
    table = read_table(path)
    assert len(table) == len(path.read_text(encoding="utf-8").splitlines()) - 1
    assert table.notes == ()
    assert not any(table.column(name).question for name in table.columns)
