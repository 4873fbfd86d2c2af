"""What other samples would have given, and the race that the Gauss–Markov theorem is about."""

from linexplorer_app.views.sampling.view import Sampling

__all__ = ["Sampling"]
