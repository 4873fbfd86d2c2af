"""Feeds made-up and damaged inputs to the readers, in a process that may hang or die.

python -m tests.fuzzing.run [--cases 2000] [--first 0] [--keep FOLDER] [TARGET ...]
"""

import argparse
import faulthandler
import multiprocessing
import os
import random
import shutil
import sys
import tempfile
import traceback
import warnings
from collections import Counter
from contextlib import suppress
from pathlib import Path

SECONDS, BYTES = 30, 4 * 2**30  # for one input
TARGETS = [
    "formula",
    "expression",
    "text",
    "workbook",
    "parquet",
    "spss",
    "stata",
    "document",
    "lesson",
    "screen",
]


def fuzz(cases, keep=None):
    """A report on each kind of failure, and how many inputs of each target gave a result.

    `cases` are pairs of a target and a seed.
    """
    results = Counter()
    faults, left, context = {}, list(cases), multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as folder:
        while left:
            ours, theirs = context.Pipe()
            child = context.Process(target=_serve, args=(theirs, Path(folder)))
            child.start()
            theirs.close()
            while left and child.exitcode is None:
                ours.send(case := left.pop(0))
                try:
                    found, is_result = ours.recv()
                    results[case[0]] += is_result
                except EOFError:
                    child.join()
                    found = {case: f"It hung, or the process died (status {child.exitcode})."}
                for place in found.keys() - faults.keys():
                    faults[place] = f"{case[0]} {case[1]}: {found[place]}"
                    if keep:
                        shutil.copytree(folder, keep / f"{case[0]}-{case[1]}", dirs_exist_ok=True)
            ours.close()
            child.join()
    return list(faults.values()), results


def _serve(pipe, folder):
    os.environ |= {"LINEXPLORER_HOME": str(folder / "home"), "QT_QPA_PLATFORM": "offscreen"}
    from linexplorer.errors import InputError
    from tests.fuzzing import targets

    def note(kind, error, trace):
        frames = traceback.extract_tb(trace)
        ours = [frame for frame in frames if "linexplorer" in frame.filename] or frames
        found[kind.__name__, ours[-1].filename, ours[-1].lineno] = "".join(
            traceback.format_exception(kind, error, trace, limit=-8)
        )

    with suppress(ImportError, ValueError):  # only some systems can cap it
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (BYTES, BYTES))
    warnings.simplefilter("error")
    faulthandler.enable()
    with suppress(EOFError):
        while True:
            (target, seed), found, sys.excepthook = pipe.recv(), {}, note
            faulthandler.dump_traceback_later(SECONDS, exit=True)
            is_result = False
            try:
                getattr(targets, target)(random.Random(seed), folder / "case")
                is_result = True
            except InputError as error:
                if not str(error).strip():
                    note(*sys.exc_info())
            except BaseException:  # a panic in Rust is no Exception
                note(*sys.exc_info())
            faulthandler.cancel_dump_traceback_later()
            pipe.send((found, is_result))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=TARGETS, help=", ".join(TARGETS))
    parser.add_argument("--cases", type=int, default=2000, help="for each target")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--keep", type=Path, help="a folder for the inputs that fail")
    given = parser.parse_args()
    seeds, total = range(given.first, given.first + given.cases), 0
    for target in given.targets:
        faults, results = fuzz([(target, seed) for seed in seeds], given.keep)
        print(
            *faults,
            f"{target}: {len(faults)} faults and {results[target]} results in {len(seeds)} cases",
            sep="\n",
            flush=True,
        )
        total += len(faults)
    return bool(total)


if __name__ == "__main__":
    sys.exit(main())
