"""What the user can choose to see in the scatter plot."""

from PySide6.QtGui import QAction, QActionGroup

from linexplorer_app.plot.plot_view import PlotView


class Switches:
    def __init__(self, view: PlotView) -> None:
        self.segments = view.switch("Residuals as segments", True)
        self.squares = view.switch("Residuals as squares")
        self.confidence = view.switch("Confidence band")
        self.prediction = view.switch("Prediction band")
        self.means = view.switch("Means")
        self.sd = view.switch("SD box and SD line")
        self.reverse = view.switch("Line of x on y")
        self.standard = view.switch("Standard units")
        self.raw = view.switch("Raw scale")
        view.remembered |= vars(self)
        residuals = QActionGroup(
            view, exclusionPolicy=QActionGroup.ExclusionPolicy.ExclusiveOptional
        )
        residuals.addAction(self.segments)
        residuals.addAction(self.squares)

    @property
    def menu(self) -> list[QAction | None]:
        return [
            *(self.segments, self.squares, None, self.confidence, self.prediction, None),
            *(self.means, self.sd, self.reverse, self.standard, None, self.raw),
        ]

    @property
    def wants_correlation(self) -> bool:
        return any(each.isChecked() for each in (self.sd, self.reverse, self.standard))


def is_on(switch: QAction) -> bool:
    return switch.isChecked() and switch.isEnabled()
