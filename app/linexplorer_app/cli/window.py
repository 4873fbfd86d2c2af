"""`linexplorer` with no subcommand."""

from pathlib import Path

from linexplorer.errors import InputError
from linexplorer.wording import listing
from linexplorer_app.cli import SUBCOMMANDS
from linexplorer_app.cli.options import new_parser, reading_from, settings_from
from linexplorer_app.launch import open_window

EPILOG = """without a window:
  linexplorer fit FILE FORMULA [--json] [--rows]        print the summary
  linexplorer predict FILE FORMULA NEW_FILE [--json]    predict the rows of NEW_FILE
  linexplorer subsets FILE FORMULA [--json]             the best model of each size
  linexplorer plot FILE FORMULA --view NAME -o OUT      a figure: .png, .svg or .pdf
  linexplorer report FILE FORMULA -o OUT                a report: .html or .pdf
  linexplorer code FILE FORMULA --language python|r     a script that repeats the analysis"""


def run(arguments: list[str]) -> None:
    if arguments and arguments[0].isalpha() and not Path(arguments[0]).exists():
        commands = listing(SUBCOMMANDS, most=len(SUBCOMMANDS))
        raise InputError(
            f"“{arguments[0]}” is no file and no command. The commands are {commands}."
        )
    parser = new_parser("linexplorer", "Open the window.", optional=True)
    parser.epilog = EPILOG
    parser.add_argument(
        "--view", action="append", metavar="NAME", help="a view to show; repeatable"
    )
    parser.add_argument("--version", action="store_true", help="print the version and exit")
    given = parser.parse_intermixed_args(arguments)
    if given.version:
        from importlib.metadata import version  # slow to import

        print(version("linexplorer"))
        return
    open_window(given.file, given.formula, given.view, settings_from(given), reading_from(given))
