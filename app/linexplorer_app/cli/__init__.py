"""The `linexplorer` command. Each subcommand is a module, imported only when it is run."""

import atexit
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence

SUBCOMMANDS = ("fit", "predict", "subsets", "plot", "report", "code")


def main(argv: Sequence[str] | None = None) -> int:
    """Exit status 0 with a result, and 2 with a message when the input is at fault."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    command = arguments.pop(0) if arguments and arguments[0] in SUBCOMMANDS else "window"
    if argv is None:
        _trim_own_process()
    from linexplorer.errors import InputError
    from linexplorer.export.summary import plain

    try:
        importlib.import_module(f"{__name__}.{command}").run(arguments)
        sys.stdout.flush()
    except InputError as error:
        print(f"linexplorer: {plain(str(error))}", file=sys.stderr)
        return 2
    except MemoryError:
        print("linexplorer: There is not enough memory for that.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _trim_own_process() -> None:
    """What would be rude in another program's process. It must come before numpy's import."""
    # Fits work in small batches. If a core is busy, each waits for a thread: 30 times as slow.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)
    gc.set_threshold(300_000)  # collecting would mostly scan the modules as they are imported
    # scipy reads every name in numpy, which would import these tools for a tenth of a second.
    vars(importlib.import_module("numpy")).update(f2py=None, testing=None)
