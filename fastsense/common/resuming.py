"""How long work is written so that it can stop and go on. `training/checkpoints.py` puts it on disk.

A finished result is kept by `Keeper.stage`, and a loop that is under way by `Steps`.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import islice
from typing import Any, Protocol, TypeAlias, TypeVar

import numpy as np

from fastsense.common.arrays import ArrayFolder, Arrays

State: TypeAlias = Callable[[], Arrays]  # called only when a checkpoint is written


class Savable(Protocol):
    def arrays(self) -> Arrays: ...


Result = TypeVar("Result", bound=Savable)
Item = TypeVar("Item")


class Keeper:
    """Keeps states by name for a later run. This one keeps nothing. Names are local to their stage."""

    def restored(self, name: str) -> ArrayFolder | None:
        """The state that an earlier run left."""
        return None

    def keep(self, name: str, state: State) -> None:
        """Keep a state after those that it rests on, since they are written in that order."""

    def changing(self, name: str, state: State) -> AbstractContextManager[None]:
        """`keep` after a block that changes the state in place, which Ctrl-C therefore waits for."""
        return nullcontext()

    def stage(
        self,
        name: str,
        run: Callable[[], Result],
        read: Callable[[ArrayFolder], Result],
        random: np.random.Generator | None = None,
    ) -> Result:
        """The result of `run`, now or in an earlier run. It takes the place of all that `run` kept.

        `random` is left as `run` left it.
        """
        return run()

    def wind_up(self) -> None:
        """Lets go of the memory of this stage's states. Ctrl-C waits for its result, which is near."""


FORGETFUL = Keeper()


class Steps:
    """A loop that goes on after its last finished step. Restore from `saved`, if there is that, first."""

    def __init__(
        self, keeper: Keeper, name: str, state: State, random: np.random.Generator | None = None
    ) -> None:
        self._keeper, self._name, self._state, self._random = keeper, name, state, random
        self._drawn: Any = None
        self.saved = keeper.restored(name)
        self.done = self.units = 0  # the steps, and what their progress bar counts
        if self.saved:
            self.done, self.units = self.saved.read_ids("steps", np.int64, 2, below=2**62).tolist()
            if random:
                random.bit_generator.state = read_random(self.saved)

    def left(self, items: Iterable[Item]) -> Iterator[Item]:
        """The items, one for each step, that are not yet done."""
        return islice(items, self.done, None)

    @contextmanager
    def step(self, units: int) -> Iterator[None]:
        """The state may change, and `random` be drawn from, only in this block. It should be brief."""
        with self._keeper.changing(self._name, self._arrays):
            yield
            self.done, self.units = self.done + 1, self.units + units
            self._drawn = self._random and self._random.bit_generator.state

    def _arrays(self) -> Arrays:
        steps = np.array([self.done, self.units], np.int64)
        return {**self._state(), **random_arrays(self._drawn), "steps": steps}


def random_arrays(state: Any, name: str = "random") -> Arrays:
    """A bit generator's `state`, which holds numbers too long for an array."""
    return {name: np.frombuffer(json.dumps(state, default=np.ndarray.tolist).encode(), np.uint8)}


def read_random(saved: ArrayFolder, name: str = "random") -> Any:
    try:
        return json.loads(saved.read(name, np.uint8, None).tobytes())
    except ValueError as error:
        raise saved.damaged(name, str(error)) from error
