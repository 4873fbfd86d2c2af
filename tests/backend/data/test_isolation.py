import os
import time
from functools import partial

import pytest

from linexplorer.data.reading.isolation import isolated
from linexplorer.data.reading.source import damage_reported
from linexplorer.errors import InputError
from linexplorer.progress import Cancelled, unwatched


def test_a_reader_that_takes_its_process_down_gives_a_message():
    with pytest.raises(InputError, match="may be damaged"), damage_reported("It", "a table"):
        isolated(partial(os._exit, 139), unwatched)


def test_a_reader_that_hangs_can_be_cancelled():
    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        isolated(partial(time.sleep, 3600), cancel)
