"""Times every feature, beside the fastest peer where there is one. POSIX only.

The first column is the gap: the result as a share of what its target allows. Above 1 is a miss.
"""

import argparse
import math
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from tests.benchmarks.measuring import SEED, in_another_process, run_part

PARTS = {
    "launch": "from the start of the process to the first drawn fit",
    "commands": "each subcommand, from the start of the process",
    "fitting": "fits and their results, in Python",
    "choosing": "subsets, penalty paths, comparisons and simulation, in Python",
    "files": "reading and writing, in Python",
    "window": "opening, each view, edits, saving and exporting, until they are done",
    "huge": "the window at ten million rows",
    "frames": "the frames of drags",
    "frames@2": "the same at 200% scaling",
    "stalls": "the longest that each action holds the window",
}


def main():
    given = _parser().parse_args()
    print(f"Seed {given.seed}")
    results, failed = [], []
    with tempfile.TemporaryDirectory() as folder, _screen():
        # Compiled modules are kept, as they are once the program is installed.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ |= {"LINEXPLORER_HOME": str(Path(folder, "home")), SEED: str(given.seed)}
        for part in given.parts or PARTS:
            print(f"\n{part}: {PARTS[part]}", flush=True)
            start = time.perf_counter()
            module, _, scale = part.partition("@")
            try:
                with patch.dict(os.environ, {"QT_SCALE_FACTOR": scale} if scale else {}):
                    results += in_another_process(run_part, module, given.quick, folder)
            except Exception:
                traceback.print_exc()
                failed.append(part)
            print(f"({time.perf_counter() - start:.0f} s)")
    aimed = sorted((each for each in results if not math.isnan(each.gap)), key=lambda r: -r.gap)
    print("\nBy the gap to the target", *aimed, sep="\n")
    print(f"\n{sum(each.gap > 1 for each in aimed)} of {len(aimed)} targets missed.")
    return f"Failed: {', '.join(failed)}" if failed else None


def _parser():
    parser = argparse.ArgumentParser(
        "python -m tests.benchmarks",
        description=__doc__,
        epilog="parts:\n" + "\n".join(f"  {name:<10}{text}" for name, text in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("parts", nargs="*", metavar="PART", type=_part, help="(default all)")
    parser.add_argument("--quick", action="store_true", help="without the largest data")
    parser.add_argument(
        "--seed", type=int, default=secrets.randbelow(10_000), help="(default a new one)"
    )
    return parser


def _part(name):
    if name not in PARTS:
        raise argparse.ArgumentTypeError(f"choose from {', '.join(PARTS)}")
    return name


@contextmanager
def _screen():
    """A virtual one if there is none, and failing that Qt's offscreen platform."""
    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ):
        yield
    elif shutil.which("Xvfb"):
        command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "3000x2000x24"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
            try:
                number = int(server.stdout.readline())
                os.environ |= {"DISPLAY": f":{number}", "QT_QPA_PLATFORM": "xcb"}
                yield
            finally:
                server.terminate()
    else:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        yield


if __name__ == "__main__":
    sys.exit(main())
