"""Orthogonalise."""

from linexplorer_app.plot.plot_view import PlotView
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.view import Obstacle


class Orthogonalise(PlotView):
    name, title = "orthogonalise", "Orthogonalise"

    def find_obstacle(self, snapshot: Snapshot) -> Obstacle | None:
        return Obstacle("This view is not built yet.")
