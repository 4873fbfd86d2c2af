"""`linexplorer fit`"""

from linexplorer.analysis.notes import held_out_notes
from linexplorer.export.records import FIT_KEYS, ROW_KEYS, as_json
from linexplorer.export.summary import DIGITS, plain
from linexplorer.export.tables import row_table
from linexplorer_app.cli.options import fitted, new_parser


def run(arguments: list[str]) -> None:
    parser = new_parser("linexplorer fit", "Print the summary of a fit.")
    parser.add_argument("--json", action="store_true", help="print JSON at full precision")
    parser.add_argument("--rows", action="store_true", help="add the results for each row")
    given = parser.parse_intermixed_args(arguments)
    study, fit = fitted(given)
    fit.notes.extend(held_out_notes(fit, study.held_out))
    if given.json:
        print(
            as_json(fit, FIT_KEYS + ("penalty",) * fit.method.is_penalised + ROW_KEYS * given.rows)
        )
    else:
        print(fit)
        if given.rows:
            print(plain(f"\n{row_table(fit, DIGITS)}"))
