from typing import Any, TypeVar

from numpy.typing import NDArray

from fastsense.common.strings import Strings

Row = TypeVar("Row", bound=tuple[Any, ...])

def named_tuples(
    kind: type[Row], count: int, *columns: list[Any] | NDArray[Any] | tuple[Strings, NDArray[Any]]
) -> list[Row]:
    """One for each row. The cells must be immutable, as the garbage collector is told to pass the rows over.

    It would otherwise visit each of them again and again, which costs more than making them.
    """
