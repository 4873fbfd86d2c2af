"""What is raised when the input, and not the program, is at fault."""

from dataclasses import dataclass


class InputError(ValueError):
    """The message is a plain sentence that names the cause, fit to show to the user."""


@dataclass(frozen=True)
class Question:
    """Something in a file that can be read in two ways, and the reading option that settles it."""

    text: str
    option: str
    answers: tuple[tuple[str, str], ...]
    """Each answer as (a few words for a button, the option's value)."""


class AmbiguousInput(InputError):
    """The input cannot be used until a question about it is answered."""

    def __init__(self, question: Question) -> None:
        flag = "--" + question.option.replace("_", "-")
        ways = " or ".join(f"{flag}='{value}' ({words})" for words, value in question.answers)
        super().__init__(f"{question.text} Choose with {ways}.")
        self.question = question


def expected(error: Exception) -> InputError:
    """The error, if the input is at fault. Any other is a bug, and is raised."""
    if not isinstance(error, InputError):
        raise error
    return error
