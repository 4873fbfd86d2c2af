"""`linexplorer fit`"""

from linexplorer.export.records import FIT_KEYS, ROW_KEYS, as_json
from linexplorer.export.summary import DIGITS, plain
from linexplorer.export.tables import row_table
from linexplorer_app.cli.options import fitted, new_parser


def run(arguments: list[str]) -> None:
    parser = new_parser("linexplorer fit", "Print the summary of a least-squares fit.")
    parser.add_argument("--json", action="store_true", help="print JSON at full precision")
    parser.add_argument("--rows", action="store_true", help="add the results for each row")
    given = parser.parse_intermixed_args(arguments)
    _, fit = fitted(given)
    if given.json:
        print(as_json(fit, FIT_KEYS + ROW_KEYS * given.rows))
    else:
        print(fit)
        if given.rows:
            print(plain(f"\n{row_table(fit, DIGITS)}"))
