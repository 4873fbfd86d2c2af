import pytest

from linexplorer.data.reading.isolation import isolated
from linexplorer.data.reading.source import damage_reported
from linexplorer.errors import InputError
from linexplorer.progress import Cancelled, unwatched


def test_a_reader_that_takes_its_process_down_gives_a_message(tmp_path):
    (script := tmp_path / "crash.py").write_text("import os; os._exit(139)")
    with pytest.raises(InputError, match="may be damaged"), damage_reported("It", "a table"):
        isolated(str(script), (), unwatched)


def test_a_reader_that_hangs_can_be_cancelled(tmp_path):
    (script := tmp_path / "hang.py").write_text("import time; time.sleep(3600)")

    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        isolated(str(script), (), cancel)
