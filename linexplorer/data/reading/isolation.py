"""Runs a script in a process of its own, where a damaged file can crash it and harm nothing."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from linexplorer.progress import Progress


def isolated(script: str, arguments: tuple[Any, ...], progress: Progress) -> Any:
    """What a Python file answers, or raises. Both ways go by pickle, and it is told `sys.path`."""
    # Not multiprocessing, which would run the user's script again in the new process.
    command, pipe = [sys.executable, "-P", script, *sys.path], subprocess.PIPE
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as child,
        ThreadPoolExecutor(1) as thread,
    ):
        talk = thread.submit(child.communicate, pickle.dumps(arguments))
        try:
            while wait([talk], timeout=0.1).not_done:
                progress(0.3)
        finally:
            child.kill()
    if child.returncode:
        raise RuntimeError("the reader crashed on it")
    outcome = pickle.loads(talk.result()[0])
    if isinstance(outcome, Exception):
        raise outcome
    return outcome
