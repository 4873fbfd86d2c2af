from functools import cache
from importlib import resources

import linexplorer as lx


def sample_path(name):
    return str(resources.files("linexplorer_resources") / "samples" / f"{name}.csv")


@cache
def sample(name):
    return lx.read_table(sample_path(name))
