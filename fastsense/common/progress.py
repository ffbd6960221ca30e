"""Progress bars on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol


class Advance(Protocol):
    def __call__(self, done: int, loss: float | None = None) -> None:
        """Reports `done` more units of work. Call it from one thread at a time."""


@dataclass(frozen=True)
class Progress:
    shown: bool = False

    @contextmanager
    def stage(self, title: str, total: int | None, unit: str = "tokens") -> Iterator[Advance]:
        """A bar with the rate, the loss and, if the total is known, the time left."""
        if not self.shown:
            yield lambda done, loss=None: None
            return
        from tqdm import tqdm

        interval = 0.2 if sys.stderr.isatty() else 10  # a log keeps every redraw
        with tqdm(desc=title, total=total, unit=f" {unit}", unit_scale=True, mininterval=interval) as bar:

            def advance(done: int, loss: float | None = None) -> None:
                if loss is not None:
                    bar.set_postfix_str(f"loss {loss:.3f}", refresh=False)
                bar.update(done)

            yield advance


SILENT = Progress()
