"""Obtain a data set from its authors, or from the user's own copy, whole or not at all."""

import os
import shutil
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from fnmatch import fnmatchcase
from pathlib import Path

import pooch
from rich.progress import Progress

from vcbench.console import progress_bar, remark
from vcbench.errors import InputError
from vcbench.factories import load_dataset, select
from vcbench.hooks import Archive, Download
from vcbench.locations import cache_dir, data_dir

Member = tuple[str, str, Path | zipfile.Path]  # its source's name, its path within that, and the file


def fetch(name: str, copies: Sequence[Path] = (), mirror: str | None = None, force: bool = False) -> Path | None:
    """The data set's folder, or None if it needs none."""
    download = select("datasets", name)[0].spec.download
    if download is None:
        return None
    folder = data_dir() / download.folder
    remark(f"Terms of {name}: {download.terms}")
    if folder.exists() and any(folder.iterdir()) and not force:
        try:
            _check_whole(name)
        except InputError as error:
            raise InputError(f"{folder} exists but is not whole: {error} Pass --force to set it aside.") from error
        remark(f"{name} is already on disk. Pass --force to fetch it again.")
        return folder

    sources = list(copies) or [_download(archive, mirror) for archive in download.archives]
    data_dir().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".fetching-", dir=data_dir()) as staging:
        staged = Path(staging) / download.folder
        try:
            _unpack(download, sources, staged, everything=not copies)
            _check_hashes(download, staged)
            with _data_dir_at(staging):
                _check_whole(name)
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise InputError(f"An archive is damaged ({error}). Nothing was installed.") from error
        finally:
            for source in sources if not copies else ():
                source.unlink(missing_ok=True)  # a bad one would otherwise be served again
        if folder.exists() and any(folder.iterdir()):
            aside = folder.rename(folder.with_name(f"{folder.name}.old-{time.time_ns()}"))
            remark(f"The earlier copy is now {aside}.")
        elif folder.exists():
            folder.rmdir()
        return staged.rename(folder)


class _Meter:
    """The part of tqdm's interface that Pooch calls."""

    def __init__(self, progress: Progress, name: str) -> None:
        self.total = 0
        self._progress, self._task = progress, progress.add_task(f"Downloading {name} (kB)", total=None)

    def update(self, size: int) -> None:
        self._progress.update(self._task, total=self.total / 1000 or None, advance=size / 1000)

    def reset(self) -> None:
        self._progress.reset(self._task)

    def close(self) -> None:
        self._progress.stop_task(self._task)


def _download(archive: Archive, mirror: str | None) -> Path:
    file_name = archive.url.rpartition("/")[2]
    url = archive.url if mirror is None else f"{mirror.rstrip('/')}/{file_name}"
    remark(f"Downloading {url}")
    pooch.get_logger().setLevel("WARNING")
    with progress_bar() as progress:
        downloader = pooch.HTTPDownloader(progressbar=_Meter(progress, file_name), chunk_size=2**16, timeout=60)
        try:
            return Path(pooch.retrieve(url, None, file_name, cache_dir() / "downloads", downloader=downloader))
        except OSError as error:
            raise InputError(f"Could not download {url}: {error}\nIf you have a copy, pass it with --from.") from error


def _unpack(download: Download, sources: list[Path], folder: Path, everything: bool) -> None:
    """Files are found by name and laid out afresh, so no path in an archive decides where anything goes."""
    with ExitStack() as stack, progress_bar() as progress:
        members = [member for source in sources for member in _members(source, stack)]
        files: dict[Path, Path | zipfile.Path] = {}
        for archive in download.archives:
            found = {pattern: _matching(members, pattern) for pattern in archive.files}
            lacking = [pattern for pattern, matches in found.items() if not matches]
            if (len(lacking) == len(found) and (everything or not archive.optional)) or (
                lacking and not archive.optional
            ):
                raise InputError(
                    f"No file like {lacking[0]} is in {', '.join(map(str, sources))}. It is part of {archive.url}."
                )
            for pattern, matches in found.items():
                files |= {folder / archive.files[pattern] / file.name: file for file in matches}
        for target, file in progress.track(files.items(), description="Unpacking"):
            target.parent.mkdir(parents=True, exist_ok=True)
            with file.open("rb") as content, target.open("wb") as copy:
                shutil.copyfileobj(content, copy)


def _members(source: Path, stack: ExitStack) -> Iterator[Member]:
    if source.is_dir():
        for file in sorted(source.rglob("*")):
            if file.suffix == ".zip" and file.parent == source:
                yield from _members(file, stack)
            elif file.is_file():
                yield source.resolve().name, file.relative_to(source).as_posix(), file
    elif zipfile.is_zipfile(source):
        root = zipfile.Path(stack.enter_context(zipfile.ZipFile(source)))
        yield from ((source.name, name, root / name) for name in root.root.namelist() if not name.endswith("/"))
    else:
        raise InputError(
            f"{source} is not a folder or a whole zip archive." if source.exists() else f"There is no {source}."
        )


def _matching(members: list[Member], pattern: str) -> list[Path | zipfile.Path]:
    """The source's own name counts only if nothing matches without it. Hidden files are macOS's shadows."""
    shown = [member for member in members if not member[2].name.startswith(".") and "\\" not in member[1]]
    inner = [file for _, path, file in shown if fnmatchcase(f"/{path}".lower(), pattern)]
    return inner or [file for source, path, file in shown if fnmatchcase(f"{source}/{path}".lower(), pattern)]


def _check_hashes(download: Download, folder: Path) -> None:
    for name, expected in download.hashes.items():
        for file in folder.rglob(name):
            if (actual := pooch.file_hash(str(file))) != expected:
                raise InputError(f"{name} has the SHA-256 {actual}, not {expected}. Nothing was installed.")


def _check_whole(name: str) -> None:
    images = load_dataset(name).images
    if absent := [each for each in (() if images is None else images) if isinstance(each, Path) and not each.is_file()]:
        raise InputError(f"{len(absent):,} images of {name} are missing, such as {absent[0].name}.")


@contextmanager
def _data_dir_at(folder: str) -> Iterator[None]:
    before = os.environ.get("VCBENCH_DATA", "")
    os.environ["VCBENCH_DATA"] = folder
    try:
        yield
    finally:
        os.environ["VCBENCH_DATA"] = before
