"""A cached property whose value native code may point into."""

import functools
from typing import TYPE_CHECKING, Any


class _StableProperty(functools.cached_property[Any]):
    """The first value stays for good.

    From Python 3.12, threads may each compute a `cached_property`, and the later one would free the array
    that the earlier one has handed to C.
    """

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        if instance is None:
            return self
        return vars(instance).setdefault(self.attrname, self.func(instance))


if TYPE_CHECKING:
    from functools import cached_property
else:
    cached_property = _StableProperty

__all__ = ["cached_property"]
