"""What a run keeps on disk so that it can go on after an interruption.

Each stage offers its state under a name. Nothing is written until enough time has passed or the run is
stopped, so a short run pays nothing. Each state is a folder that is replaced atomically, as a model is.
"""

import math
import shutil
import signal
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol, TypeVar

from fastsense import storage
from fastsense.arrays import ArrayFolder, Arrays
from fastsense.caching import cached_property
from fastsense.errors import ClusterError, ModelError, SettingsError
from fastsense.text.tokens import Tokens
from fastsense.version import VERSION

# Less work than this is done again without asking, as when one stops a run to change an option.
WORTH_KEEPING_SECONDS = 60


class Savable(Protocol):
    def arrays(self) -> Arrays: ...


Result = TypeVar("Result", bound=Savable)


class Checkpoints:
    def __init__(self, folder: Path, interval: float) -> None:
        self.folder = folder
        self.scratch = folder / "scratch"  # for files that a resumed run makes again
        self.interval = interval
        self._started = self._written = time.monotonic()
        self._offered: dict[str, Callable[[], Arrays]] = {}
        self._settings: dict[str, Any] = {}
        self._texts: dict[str, Tokens] = {}
        self._saved = {
            manifest.parent.name: storage.open_model(manifest.parent)
            for manifest in folder.glob(f"*/{storage.MANIFEST}")
        }
        self.earlier_seconds: float = max(
            (saved.manifest["seconds"] for saved in self._saved.values()), default=0
        )

    def require_settings(self, settings: dict[str, Any]) -> None:
        """Refuses to go on from a run that had other settings."""
        self._settings = {"fastsense": VERSION, **settings}
        self._compare("settings", lambda: self._settings)

    def require_texts(self, texts: dict[str, Tokens]) -> None:
        """Refuses to go on from a run that read other text."""
        self._texts = texts
        self._compare("texts", lambda: self._text_facts)

    @cached_property
    def _text_facts(self) -> dict[str, Any]:
        facts: dict[str, Any] = {}
        for name, tokens in self._texts.items():
            checksum = 0
            for array in tokens.forms.data, tokens.ids, tokens.sentence_starts, tokens.document_starts:
                checksum = zlib.crc32(array.data, checksum)
            facts |= {f"the {name}'s token count": len(tokens), f"the {name}'s checksum": f"{checksum:08x}"}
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
        """The state that an earlier run left under this name."""
        return self._saved[name].part("state") if name in self._saved else None

    def offer(self, name: str, state: Callable[[], Arrays]) -> None:
        """States are written in the order of their last offer, so offer one after those that it rests on."""
        self._offered.pop(name, None)
        self._offered[name] = state

    def stage(self, name: str, run: Callable[[], Result], read: Callable[[ArrayFolder], Result]) -> Result:
        """The result of a stage that is kept only once it has finished."""
        if saved := self.restored(name):
            return read(saved)
        result = run()
        self.offer(name, result.arrays)
        self.write_if_due()
        return result

    def withdraw(self, name: str) -> None:
        """Lets go of a state's memory, after writing it if much work would otherwise be at risk."""
        if self.interval < math.inf and time.monotonic() - self._written >= WORTH_KEEPING_SECONDS:
            self.write()
        self._offered.pop(name, None)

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
        self._written = time.monotonic()

    def discard(self) -> None:
        # The manifests go first, so that a kill midway leaves whole states or none.
        for manifest in list(self.folder.glob(f"*/{storage.MANIFEST}")):
            manifest.unlink()
        for child in list(self.folder.iterdir()):
            shutil.rmtree(child) if child.is_dir() else child.unlink()
        self._saved, self.earlier_seconds = {}, 0


@contextmanager
def workspace(output: Path | None, resume: bool, interval: float) -> Iterator[Checkpoints]:
    """Checkpoints inside the model's folder, which are deleted when the block ends well.

    Without a folder to save the model in, there is nothing to resume and none are written.
    """
    if output is None:
        if resume:
            raise SettingsError("To resume, give the output folder of the run that was stopped.")
        with TemporaryDirectory(prefix="fastsense-") as temporary, _stopped_by_sigterm():
            yield Checkpoints(Path(temporary), math.inf)
        return
    storage.check_destination(output)
    folder = output / storage.CHECKPOINT_FOLDER
    created = [path for path in (folder, *folder.parents) if path == folder or not path.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(storage.locked(folder, wait=False))
        except BlockingIOError:
            raise SettingsError(f"Another run is training into {output}. Choose another folder.") from None
        stack.callback(_tidy, folder, created)
        checkpoints = Checkpoints(folder, interval)
        if not resume:
            if checkpoints.earlier_seconds >= WORTH_KEEPING_SECONDS:
                raise SettingsError(
                    f"{output} holds {checkpoints.earlier_seconds / 60:,.0f} min of an unfinished run. "
                    f"Go on with --resume, or delete {folder} to start over."
                )
            checkpoints.discard()
        try:
            with _stopped_by_sigterm():
                yield checkpoints
        except (KeyboardInterrupt, SystemExit):
            checkpoints.write()
            raise
        except (ClusterError, ModelError, MemoryError, OSError):  # the work so far is sound
            with suppress(ModelError, MemoryError):
                checkpoints.write()
            raise
        checkpoints.discard()


def _tidy(folder: Path, created: list[Path]) -> None:
    shutil.rmtree(folder / "scratch", ignore_errors=True)
    with suppress(OSError):  # the first folder that holds something stays
        for path in created:
            path.rmdir()


@contextmanager
def _stopped_by_sigterm() -> Iterator[None]:
    """Lets SIGTERM unwind the stack as Ctrl-C does, unless the program handles that signal itself."""
    if threading.current_thread() is not threading.main_thread() or signal.getsignal(signal.SIGTERM):
        yield
        return

    def stop(number: int, frame: object) -> None:
        raise SystemExit(128 + number)

    signal.signal(signal.SIGTERM, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
