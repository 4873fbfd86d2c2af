"""Calls a library in a process of its own, where a damaged file can crash it and harm nothing."""

import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from linexplorer.errors import InputError
from linexplorer.progress import Progress

T = TypeVar("T")

# Not multiprocessing, which would run the user's script again in the new process.
START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


def isolated(work: Callable[[], T], progress: Progress) -> T:
    """What `work` returns or raises. It must be possible to pickle it, and its result."""
    command, pipe = [sys.executable, "-P", "-c", START, *sys.path], subprocess.PIPE
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as child,
        ThreadPoolExecutor(1) as thread,
    ):
        talk = thread.submit(child.communicate, pickle.dumps(work))
        try:
            while wait([talk], timeout=0.1).not_done:
                progress(0.3)
        finally:
            child.kill()
    if child.returncode:
        raise RuntimeError("the reader crashed on it")
    outcome: T | Exception = pickle.loads(talk.result()[0])
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def serve() -> None:
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    try:
        outcome = pickle.load(sys.stdin.buffer)()
    except (InputError, MemoryError) as error:
        outcome = error
    except Exception as error:  # a library's own may not survive the journey
        outcome = RuntimeError(str(error))
    pickle.dump(outcome, answers)
    answers.flush()
