"""`linexplorer predict`"""

import sys

from linexplorer.analysis.prediction import predict
from linexplorer.document.replacing import prepared
from linexplorer.export.records import PREDICTION_KEYS, as_json
from linexplorer.export.summary import DIGITS, plain
from linexplorer.export.tables import prediction_table
from linexplorer_app.cli.options import fitted, new_parser, reading_from


def run(arguments: list[str]) -> None:
    parser = new_parser("linexplorer predict", "Predict the rows of another file.")
    parser.add_argument("new_file", metavar="NEW_FILE", help="a table with the same predictors")
    parser.add_argument("--json", action="store_true", help="print JSON at full precision")
    given = parser.parse_intermixed_args(arguments)
    study, fit = fitted(given)
    document = study.document
    options = {} if document.source.origin else reading_from(given)
    prediction = predict(
        fit.inference, prepared(document, document.source.read_alike(given.new_file, **options))
    )
    if given.json:
        print(as_json(prediction, PREDICTION_KEYS))
    else:
        print(plain(str(prediction_table(prediction, DIGITS))))
    for note in prediction.notes:
        print(f"Note: {plain(note)}", file=sys.stderr)
