from typing import Any, TypeVar

Row = TypeVar("Row", bound=tuple[Any, ...])

def named_tuples(kind: type[Row], *columns: list[Any]) -> list[Row]:
    """One for each row. The cells must be immutable, as the garbage collector is told to pass the rows over.

    It would otherwise visit each of them again and again, which costs more than making them.
    """
