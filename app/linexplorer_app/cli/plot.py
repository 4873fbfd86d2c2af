"""`linexplorer plot`"""

from pathlib import Path

from linexplorer.document.study import Study
from linexplorer.errors import InputError
from linexplorer.export.atomic import replacing
from linexplorer_app.cli.options import new_parser, opened
from linexplorer_app.controls.files import protect
from linexplorer_app.figures.catalogue import saved_places, view_type
from linexplorer_app.figures.figure import Figure
from linexplorer_app.figures.offstage import offstage
from linexplorer_app.figures.size import Size, kind_of
from linexplorer_app.window.layouts import LAYOUTS, places_in, side_by_side

VIEW_SIZE, LAYOUT_SIZE = "18x12cm", "30x20cm"


def run(arguments: list[str]) -> None:
    parser = new_parser("linexplorer plot", "Draw views as a figure, without a window.")
    parser.epilog = "Without --view or --layout, a document is drawn as it was saved."
    parser.add_argument("-o", "--output", metavar="OUT", required=True, help=".png, .svg or .pdf")
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--view", action="append", metavar="NAME", help="a view; repeatable")
    what.add_argument(
        "--layout", type=str.capitalize, choices=LAYOUTS, metavar="NAME", help="such as Diagnose"
    )
    parser.add_argument(
        "--size",
        help=f"as 1200x800 or 6x4in (default {VIEW_SIZE}; {LAYOUT_SIZE} for several views)",
    )
    parser.add_argument("--zoom", type=float, default=1.0, help="enlarges type, lines and points")
    given = parser.parse_intermixed_args(arguments)

    target = Path(given.output).expanduser()
    kind = kind_of(target)
    protect(target, [Path(given.file).expanduser()])
    for name in given.view or ():
        view_type(name)
    is_single = len(set(given.view or ())) == 1
    size = Size.read(given.size or (VIEW_SIZE if is_single else LAYOUT_SIZE), given.zoom)

    document, screen = opened(given)
    study = Study.of(document)
    if given.view != ["data"]:
        study.require_fit()
    if given.view:
        places = side_by_side(given.view)
    elif given.layout:
        places = places_in(given.layout, study)
    elif saved := saved_places(screen or {}):
        places = saved
    else:
        raise InputError("Say what to draw, such as --view scatter or --layout Diagnose.")
    with offstage(study, places, screen) as views:
        boxes = {views[name]: box for name, box in places.items()}
        figure = Figure(boxes, is_layout=not given.view)
        content = figure.content(kind, size if given.size else figure.snug(size))
    with replacing(target) as file:
        file.write(content)
