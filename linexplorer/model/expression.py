"""The syntax tree of a formula. Each node knows its text as R prints it, and equals by that."""

import re
from collections.abc import Callable, Iterator, Sequence

from linexplorer.errors import InputError

NAME_PATTERN = r"(?:[^\W\d]|\.(?=[^\W\d]))[\w.]*"


def unquoted(text: str) -> str:
    r"""With the names in it as they are written in the table.

    >>> print(unquoted(r"log(`50%_\\`):`a\`b`"))
    log(50%_\):a`b
    """
    return re.sub(r"\\([`\\])|`", r"\1", text)


class FormulaError(InputError):
    """A fault at `position` in the text of a formula."""

    def __init__(self, reason: str, position: int = 0, text: str = "") -> None:
        start = max(position - 40, 0)
        pointer = f"\n  {text[start : start + 76]}\n  {' ' * (position - start)}^" if text else ""
        super().__init__(reason + pointer)
        self.reason, self.position = reason, position


class Expression:
    def __init__(self, text: str, operands: Sequence["Expression"], position: int) -> None:
        self.text, self.operands, self.position = text, tuple(operands), position

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Expression) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return self.text

    def with_operands(self, operands: Sequence["Expression"]) -> "Expression":
        return self

    def walk(self) -> Iterator["Expression"]:
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending.extend(reversed(node.operands))

    @property
    def inputs(self) -> list[str]:
        """The columns that it reads, in order, without repeats."""
        return list(dict.fromkeys(node.name for node in self.walk() if isinstance(node, Name)))

    @property
    def label(self) -> str:
        """Its text for an axis or a sentence, free of backticks and `I()`."""
        return unquoted(self.text)

    def rewrite(self, rule: Callable[["Expression"], "Expression"]) -> "Expression":
        """The tree with `rule` applied to every node, from the leaves up."""
        operands = []
        for operand in self.operands:  # a plain loop takes one stack frame for each level
            operands.append(operand.rewrite(rule))
        return rule(self.with_operands(operands))


class Name(Expression):
    def __init__(self, name: str, position: int = 0) -> None:
        bare = re.fullmatch(NAME_PATTERN, name)
        escaped = name.replace("\\", "\\\\").replace("`", "\\`")
        super().__init__(name if bare else f"`{escaped}`", (), position)
        self.name = name

    @property
    def label(self) -> str:
        return self.name


class Number(Expression):
    def __init__(self, value: float, position: int = 0) -> None:
        super().__init__(repr(float(value)).removesuffix(".0"), (), position)
        self.value = value


class Text(Expression):
    def __init__(self, value: str, position: int = 0) -> None:
        escaped = value.replace("\\", "\\\\").replace('"', '\\"')
        super().__init__(f'"{escaped}"', (), position)
        self.value = value


class Dot(Expression):
    """All the other columns."""

    def __init__(self, position: int) -> None:
        super().__init__(".", (), position)


class Call(Expression):
    """A function. Parentheses are the function "", and a sign is the function "-"."""

    def __init__(
        self,
        function: str,
        operands: Sequence[Expression],
        options: Sequence[tuple[str, Expression]] = (),
        position: int = 0,
    ) -> None:
        inside = ", ".join([*map(str, operands), *(f"{key} = {value}" for key, value in options)])
        text = f"{function}{inside}" if function in ("-", "!") else f"{function}({inside})"
        super().__init__(text, operands, position)
        self.function, self.options = function, tuple(options)

    def with_operands(self, operands: Sequence[Expression]) -> Expression:
        return Call(self.function, operands, self.options, self.position)

    @property
    def label(self) -> str:
        return self.operands[0].label if self.function == "I" else super().label


class Chain(Expression):
    """Operators of one precedence, applied from the left; flat, so that long sums are not deep."""

    def __init__(self, operands: Sequence[Expression], operators: Sequence[str]) -> None:
        gaps = [operator if operator in "/:^" else f" {operator} " for operator in operators]
        text = "".join(gap + part.text for gap, part in zip(["", *gaps], operands, strict=True))
        super().__init__(text, operands, operands[0].position)
        self.operators = tuple(operators)

    def with_operands(self, operands: Sequence[Expression]) -> Expression:
        return Chain(operands, self.operators)

    def steps(self) -> Iterator[tuple[str, Expression]]:
        """Each operand after the first, with the operator before it."""
        return zip(self.operators, self.operands[1:], strict=True)
