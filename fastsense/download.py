"""Fetches a data set and lays it out as the readers expect. Nothing else in the package uses the network."""

import gzip
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from fastsense.datasets import Dataset
from fastsense.errors import DownloadError

ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz")
MAX_NESTING = 4  # Koeling's sentences are in an archive in an archive in an archive
MAX_UNPACKED_BYTES = 2**33  # the gloss corpus, which is the largest, takes about 1 GB
MAX_FILES = 200_000


def fetch(dataset: Dataset, root: Path, mirror: str | None = None, progress: bool = False) -> Path:
    """The folder appears whole or not at all. A mirror has each file under its own name."""
    target = root / dataset.folder
    root.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".download-", dir=root) as scratch:
        received, finished = Path(scratch, "received"), Path(scratch, "finished")
        received.mkdir()
        unpacker = _Unpacker()
        for url in dataset.urls:
            name = url.rpartition("/")[2]
            _receive(f"{mirror.rstrip('/')}/{name}" if mirror else url, received / name, progress)
            unpacker.unpack(received / name, depth=0)
        _gather(dataset.landmarks, received, finished)
        target.parent.mkdir(parents=True, exist_ok=True)
        finished.rename(target)
    return target


def _receive(url: str, path: Path, progress: bool) -> None:
    import pooch
    import requests

    cure = "Try again later, or name a copy with --mirror."
    try:
        pooch.HTTPDownloader(progressbar=progress, chunk_size=2**18)(url, str(path), None)
    except requests.RequestException as error:
        cause = type(error).__name__ if error.response is None else f"status {error.response.status_code}"
        raise DownloadError(f"Cannot download {url}: {cause}. {cure}") from error
    path.chmod(0o644)
    with path.open("rb") as file:
        start = file.read(100).lstrip().lower()
    if not start or start.startswith((b"<!doctype html", b"<html")):
        raise DownloadError(f"{url} gave {'a web page' if start else 'nothing'} in place of the data. {cure}")


class _Unpacker:
    """Writes only plain files, so no link can lead outside, and none that a group may write to.

    NLTK refuses a WordNet that a group may write to.
    """

    def __init__(self) -> None:
        self.files = self.bytes = 0

    def unpack(self, path: Path, depth: int) -> None:
        """Replaces an archive by its contents, and likewise the archives among them."""
        if depth == MAX_NESTING or not path.name.endswith((*ARCHIVES, ".gz")):
            return
        try:
            written = self.contents(path)
        except (tarfile.TarError, zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError) as error:
            cause = str(error).partition("\n")[0].rstrip(":")
            raise DownloadError(f"{path.name} is damaged ({cause}). Download it again.") from error
        path.unlink()
        for each in dict.fromkeys(written):
            self.unpack(each, depth + 1)

    def contents(self, path: Path) -> list[Path]:
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as zipped:
                files = (member for member in zipped.infolist() if not member.is_dir())
                return self.write_all(path, ((member.filename, zipped.open(member)) for member in files))
        if path.name.endswith(ARCHIVES):
            with tarfile.open(path) as tar:
                return self.write_all(
                    path, ((each.name, tar.extractfile(each)) for each in tar if each.isfile())
                )
        return self.write_all(path, [(path.stem, gzip.open(path))])

    def write_all(
        self, archive: Path, members: Iterable[tuple[str, IO[bytes] | gzip.GzipFile | None]]
    ) -> list[Path]:
        written = []
        for name, content in members:
            assert content
            if Path(name).is_absolute() or ".." in Path(name).parts or Path(name) == Path(archive.name):
                raise DownloadError(f"{archive.name} is refused: it would write to {name[:200]!r}.")
            if Path(name).name.startswith("._"):  # macOS adds these, and they only look like archives
                continue
            path = archive.parent / name
            path.parent.mkdir(parents=True, exist_ok=True)
            self.files += 1
            with content, path.open("wb") as file:
                while self.within_limits(archive) and (chunk := content.read(2**20)):
                    self.bytes += file.write(chunk)
            path.chmod(0o644)
            written.append(path)
        return written

    def within_limits(self, archive: Path) -> bool:
        if self.bytes > MAX_UNPACKED_BYTES or self.files > MAX_FILES:
            raise DownloadError(
                f"{archive.name} is refused: it unpacks to over {MAX_UNPACKED_BYTES >> 30} GB or "
                f"{MAX_FILES:,} files, far more than the data set."
            )
        return True


def _gather(landmarks: Iterable[str], received: Path, finished: Path) -> None:
    """Moves the contents of each folder in which a landmark is found."""
    finished.mkdir()
    for landmark in landmarks:
        if (finished / landmark).exists():
            continue
        found = min(received.rglob(landmark), key=lambda path: (len(path.parts), path), default=None)
        if found:
            for child in found.parents[landmark.count("/")].iterdir():
                if not (finished / child.name).exists():
                    shutil.move(child, finished)
        if not (finished / landmark).exists():
            raise DownloadError(
                f"The download holds no {landmark}. Its makers may have changed it: "
                "unpack it by hand into FASTSENSE_DATA, as docs/data.md shows."
            )
    for folder in (finished, *filter(Path.is_dir, finished.rglob("*"))):
        folder.chmod(0o755)
