"""`linexplorer code`"""

import io
import sys
from pathlib import Path

from linexplorer.handover.scripts import LANGUAGES, caution_for, write_script
from linexplorer_app.cli.options import fitted, new_parser


def run(arguments: list[str]) -> None:
    parser = new_parser("linexplorer code", "Print a script that repeats the analysis.")
    parser.add_argument(
        "--language", type=str.lower, choices=LANGUAGES, default="python", help="(default python)"
    )
    given = parser.parse_intermixed_args(arguments)
    study, _ = fitted(given)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the terminal's, or names would change
    print(script := write_script(study, given.language, Path(given.file).as_posix()), end="")
    if caution := caution_for(study, script):
        print(f"Note: The script holds its own data. {caution}", file=sys.stderr)
