"""`linexplorer report`"""


def run(arguments: list[str]) -> None:
    raise NotImplementedError
