"""The folder that a run works in: who may use it, and what is left in it when the run ends."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from fastsense import storage
from fastsense.errors import ClusterError, ModelError, SettingsError
from fastsense.training.checkpoints import Checkpoints

# Less work than this is done again without asking, as when one stops a run to change an option.
WORTH_KEEPING_SECONDS = 60


@contextmanager
def workspace(output: Path | None, resume: bool, interval: float) -> Iterator[Checkpoints]:
    """Checkpoints inside the model's folder, which are deleted when the block ends well.

    Without a folder to save the model in, there is nothing to resume and none are written.
    """
    if output is None:
        if resume:
            raise SettingsError("To resume, give the output folder of the run that was stopped.")
        with TemporaryDirectory(prefix="fastsense-") as temporary:
            checkpoints = Checkpoints(Path(temporary), math.inf)
            with checkpoints.interruptions.handled():
                yield checkpoints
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
        checkpoints = Checkpoints(folder, interval)
        stack.callback(_remove_empty, created)
        stack.callback(checkpoints.tidy)
        if not resume:
            if checkpoints.earlier_seconds >= WORTH_KEEPING_SECONDS:
                raise SettingsError(
                    f"{output} holds {checkpoints.earlier_seconds / 60:,.0f} min of an unfinished run. "
                    f"Go on with --resume, or delete {folder} to start over."
                )
            checkpoints.discard()
        try:
            with checkpoints.interruptions.handled():
                yield checkpoints
        except (KeyboardInterrupt, SystemExit):
            checkpoints.write()
            raise
        except (ClusterError, ModelError, MemoryError, OSError):  # the work so far is sound
            with suppress(ModelError, MemoryError):
                checkpoints.write()
            raise
        checkpoints.discard()


def _remove_empty(folders: list[Path]) -> None:
    with suppress(OSError):  # the first folder that holds something stays
        for folder in folders:
            folder.rmdir()
