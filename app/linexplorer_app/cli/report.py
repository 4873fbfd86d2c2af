"""`linexplorer report`"""

from pathlib import Path

from linexplorer.handover.report import compose_report
from linexplorer_app.cli.options import fitted, new_parser
from linexplorer_app.controls.files import protect
from linexplorer_app.figures.offstage import start_without_display
from linexplorer_app.figures.report import draw_for_report, picture_kind, save_report


def run(arguments: list[str]) -> None:
    parser = new_parser("linexplorer report", "Write a report of the analysis.")
    parser.add_argument("-o", "--output", metavar="OUT", required=True, help=".html or .pdf")
    given = parser.parse_intermixed_args(arguments)
    target = Path(given.output).expanduser()
    kind = picture_kind(target)
    protect(target, [Path(given.file).expanduser()])
    study, _ = fitted(given)
    report = compose_report(study)
    start_without_display()
    save_report(target, report, draw_for_report(study, report, kind))
