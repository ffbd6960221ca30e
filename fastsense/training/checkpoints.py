"""What a run keeps on disk so that it can go on after an interruption.

Nothing is written until enough time has passed or the run is stopped, so a short run pays nothing. Each
state is a folder that is replaced atomically, as a model is. `labels` of the stage `vectors` is the folder
`vectors.labels`.
"""

import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsense import storage
from fastsense.common.arrays import ArrayFolder
from fastsense.common.caching import cached_property
from fastsense.common.resuming import Keeper, Result, State, random_arrays, read_random
from fastsense.errors import ModelError, SettingsError
from fastsense.text.tokens import Tokens
from fastsense.training.interruptions import Interruptions
from fastsense.version import VERSION

DESCRIPTION = {"seconds": float, "settings": dict, "texts": dict}  # what a state's manifest adds


def checksum(*arrays: NDArray[Any] | None) -> str:
    found = 0
    for array in arrays:
        if array is not None:
            found = zlib.crc32(np.ascontiguousarray(array).view(np.uint8).data, found)
    return f"{found:08x}"


class Checkpoints(Keeper):
    def __init__(self, folder: Path, interval: float) -> None:
        self.folder = folder
        self.scratch = folder / "scratch"  # for files that a resumed run makes again
        self.interval = interval
        self.interruptions = Interruptions()
        self._started = self._written = time.monotonic()
        self._scope = ""  # the stages under way, each with a dot after it
        self._offered: dict[str, State] = {}  # what is newer than the disk, in the order of writing
        self._settings: dict[str, Any] = {}
        self._texts: dict[str, Tokens] = {}
        self._given_facts: dict[str, object] = {}
        self._saved = {path.name: self._open(path) for path in self._states_on_disk()}
        self.earlier_seconds: float = max(
            (saved.manifest["seconds"] for saved in self._saved.values()), default=0
        )

    def _open(self, path: Path) -> storage.SavedModel:
        with suppress(ModelError):
            saved = storage.open_model(path)
            if all(isinstance(saved.manifest.get(key), kind) for key, kind in DESCRIPTION.items()):
                return saved
        raise ModelError(f"The checkpoint {path} is damaged. Delete {self.folder} to start over.")

    def require_settings(self, settings: dict[str, Any]) -> None:
        """Refuses to go on from a run that had other settings."""
        self._settings = {"fastsense": VERSION, **settings}
        self._compare("settings", lambda: self._settings)

    def require_texts(self, texts: dict[str, Tokens], **facts: object) -> None:
        """Refuses to go on from a run that read other text, or of whose text other facts held."""
        self._texts, self._given_facts = texts, facts
        self._compare("texts", lambda: self._text_facts)

    @cached_property
    def _text_facts(self) -> dict[str, Any]:
        facts: dict[str, Any] = dict(self._given_facts)
        for name, tokens in self._texts.items():
            arrays = tokens.forms.data, tokens.ids, tokens.sentence_starts, tokens.document_starts
            facts[f"the {name}'s token count"] = len(tokens)
            facts[f"the {name}'s checksum"] = checksum(*arrays, tokens.given)
        return facts

    def _compare(self, key: str, current: Callable[[], dict[str, Any]]) -> None:
        for saved in self._saved.values():
            then, now = saved.manifest[key], current()
            if names := [name for name in then | now if then.get(name) != now.get(name)]:
                changes = "; ".join(
                    f"{name} was {then.get(name)} and is {now.get(name)}" for name in names[:4]
                )
                raise SettingsError(
                    f"Cannot resume: {changes}. Undo that, or delete {self.folder} to start over."
                )

    def restored(self, name: str) -> ArrayFolder | None:
        saved = self._saved.get(self._scope + name)
        return saved.part("state") if saved else None

    def offer(self, name: str, state: State) -> None:
        """`keep`, but without writing now."""
        self._offered.pop(self._scope + name, None)
        self._offered[self._scope + name] = state

    def keep(self, name: str, state: State) -> None:
        self.offer(name, state)
        self.write_if_due()

    @contextmanager
    def changing(self, name: str, state: State) -> Iterator[None]:
        try:
            self.interruptions.hold()
            self._offered.pop(self._scope + name, None)  # an error would leave it half changed
            yield
            self.offer(name, state)
        finally:
            self.interruptions.release()
        self.write_if_due()

    def stage(
        self,
        name: str,
        run: Callable[[], Result],
        read: Callable[[ArrayFolder], Result],
        random: np.random.Generator | None = None,
    ) -> Result:
        if saved := self.restored(name):
            if random:
                random.bit_generator.state = read_random(saved)
            return read(saved)
        outer = self._scope
        try:
            self._scope += f"{name}."
            result = run()
            self.wind_up()
            drawn = random_arrays(random and random.bit_generator.state)
            self._offered[outer + name] = lambda: {**result.arrays(), **drawn}
        finally:
            self._scope = outer
            self.interruptions.release()
        self.write_if_due()
        return result

    def wind_up(self) -> None:
        self.interruptions.hold()
        self._offered = {
            name: state for name, state in self._offered.items() if not name.startswith(self._scope)
        }

    def file_beside(self, name: str) -> Path:
        """A file for what is too large to write at each checkpoint. It lasts as long as the state `name`."""
        return self.folder / f"{self._scope}{name}-file"

    def update(self, name: str) -> None:
        """Writes now if the disk holds an older state of this name."""
        if self._scope + name in self._offered and (self.folder / (self._scope + name)).exists():
            self.write()

    @property
    def due(self) -> bool:
        return time.monotonic() - self._written >= self.interval

    def write_if_due(self) -> None:
        if self.due:
            self.write()

    def write(self) -> None:
        seconds = self.earlier_seconds + time.monotonic() - self._started
        for name, state in list(self._offered.items()):
            description = {"seconds": seconds, "settings": self._settings, "texts": self._text_facts}
            storage.save_model(self.folder / name, description, {"state": state()}, durable=True)
            del self._offered[name]
            self._delete(f"{name}.*")
        self._written = time.monotonic()

    @property
    def on_disk(self) -> bool:
        return bool(self._states_on_disk())

    def discard(self) -> None:
        self._delete("*")
        self._saved, self.earlier_seconds = {}, 0

    def tidy(self) -> None:
        """Deletes what a later run could not use."""
        self._delete(self.scratch.name if self.on_disk else "*")

    def _states_on_disk(self, pattern: str = "*") -> list[Path]:
        return [manifest.parent for manifest in self.folder.glob(f"{pattern}/{storage.MANIFEST}")]

    def _delete(self, pattern: str) -> None:
        # The manifests go first, from the newest, so that a kill midway leaves an earlier checkpoint.
        manifests = [path / storage.MANIFEST for path in self._states_on_disk(pattern)]
        manifests.sort(key=lambda path: path.stat().st_mtime_ns, reverse=True)
        for path in [*manifests, *self.folder.glob(pattern)]:
            storage.delete(path)
