"""Starting is mostly importing, so what is not needed must stay unimported."""

import re
import subprocess
import sys

import pytest

from linexplorer_app.views import VIEWS
from tests.samples import sample_path

NEVER = r"pandas|scipy\.(stats|linalg|optimize|interpolate)|ziamath|pyreadstat|xl[sr]"
NEVER += r"|python_calamine|pyqtgraph$"
COMMAND = """
from linexplorer_app.cli import main
assert main() == 0
"""
WINDOW = """
from linexplorer_app import explore
window = explore(block=False)
assert window.fit
window.shut_down()
"""
INTERRUPTED = """
import os, signal, sys
from PySide6.QtCore import QTimer
from linexplorer_app import cli, launch

def interrupt():
    import polars
    os.kill(os.getpid(), signal.SIGINT)

def run(window, run=launch._run_until_closed):
    QTimer.singleShot(0, interrupt)
    run(window)

launch._run_until_closed = run
sys.exit(cli.main())
"""


def imported_by(code, *arguments):
    script = f"import sys\n{code}\nprint(*sys.modules, file=sys.stderr)"
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True
    )
    return done.stderr.split()


def matching(pattern, modules):
    return [name for name in modules if re.match(pattern, name)]


def test_the_package_alone_needs_only_numpy():
    assert not matching(f"{NEVER}|scipy|polars|lark|PySide6", imported_by("import linexplorer"))


def test_the_command_line_can_set_up_its_process_before_numpy_is_imported():
    assert "numpy" not in imported_by("from linexplorer_app.cli import main")


@pytest.mark.parametrize("command", ["fit", "subsets", "code"])
def test_commands_that_print_need_no_window(command):
    modules = imported_by(COMMAND, command, sample_path("cars"), "dist ~ speed")
    assert not matching(rf"{NEVER}|PySide6|numpy\.(f2py|testing)", modules)


def test_the_first_window_leaves_most_views_unimported():
    modules = imported_by(WINDOW)
    assert not matching(f"{NEVER}|polars|lark", modules)
    views = {name.split(".")[2] for name in matching(r"linexplorer_app\.views\.", modules)}
    assert {"scatter"} < views <= {"scatter", "projection", "residuals", "summary", "data"}


def test_the_menus_list_each_view_as_it_calls_itself():
    assert [(kind.name, kind.title) for kind in (view.load() for view in VIEWS)] == list(VIEWS)


@pytest.mark.skipif(sys.platform == "win32", reason="no SIGINT to send")
def test_an_interrupt_closes_the_window_after_polars_is_imported():
    done = subprocess.run([sys.executable, "-c", INTERRUPTED], timeout=60)
    assert done.returncode == 0
