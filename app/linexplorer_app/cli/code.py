"""`linexplorer code`"""


def run(arguments: list[str]) -> None:
    raise NotImplementedError
