"""Fetching a data set. A download takes its final name only after it has been verified."""

import os
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import pooch
import requests
from rich.console import Console
from rich.progress import (
    BarColumn,
    DownloadColumn,
    Progress,
    TimeRemainingColumn,
    TransferSpeedColumn,
)

from mvsub.atomic import staged
from mvsub.data.errors import DataError
from mvsub.data.locations import Folder
from mvsub.data.sources import Source

CHUNK_BYTES = 2**16
TIMEOUT_SECONDS = 30  # of silence, not for the whole transfer
PAUSES = (1.0, 2.0, 4.0)  # in seconds, before each further attempt
LONGEST_PAUSE = 30  # however long the server asks for

_BUSY = frozenset({408, 429, 500, 502, 503, 504})
_BROKEN = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)


def is_offline() -> bool:
    return os.environ.get("MVSUB_OFFLINE", "").lower() not in ("", "0", "false", "no")


def download(source: Source, data_dir: Folder, check: Callable[[Path], object] | None) -> Path:
    """Fetch `source`, and keep the file if its hash is right and `check` raises no DataError."""
    by_hand = source.manual_steps(data_dir)
    if is_offline():
        raise DataError(f"{source.title} is absent, and MVSUB_OFFLINE forbids downloads. {by_hand}")

    path = _writable_folder(source, data_dir) / source.filename
    console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
    console.print(
        f"Downloading {source.title}",
        f"  From:   {source.url}",
        f"  To:     {path}",
        f"  Credit: {source.credit}",
        f"  Terms:  {source.terms}",
        sep="\n",
    )
    try:
        with staged(path) as draft:
            _fetch_from_any(source, draft, console)
            if check is not None:
                check(draft)
    except DataError as error:
        raise DataError(
            f"The download is not a sound copy of {source.title}, and was discarded. Try again, "
            f"or do it by hand. {by_hand}"
        ) from error
    except OSError as error:  # which includes every failure of the network
        raise DataError(
            f"{source.title} is absent and could not be downloaded ({error}). {by_hand}"
        ) from error
    return path


def _writable_folder(source: Source, data_dir: Folder) -> Path:
    folders = source.folders(data_dir)
    for folder in folders:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError:
            continue
        return folder
    raise DataError(
        f"{source.title} is absent, and neither {folders[0]} nor {folders[1]} can be written to. "
        "Set MVSUB_DATA_DIR to a folder that can."
    )


def _fetch_from_any(source: Source, path: Path, console: Console) -> None:
    """Go on to the next mirror if an address fails, or sends other bytes."""
    urls = [source.url, *source.mirrors]
    for url, following in zip(urls, [*urls[1:], None], strict=True):
        try:
            _fetch_patiently(url, path, console)
            source.check_hash(path)
            return
        except (requests.RequestException, DataError):
            if following is None:
                raise
            console.print(f"That address did not give the file. Trying {following}")


def _fetch_patiently(url: str, path: Path, console: Console) -> None:
    """Try again after a fault that may pass: a busy server, or a connection that broke."""
    for usual in PAUSES:
        try:
            return _fetch(url, path, console)
        except requests.RequestException as error:
            if not _may_pass(error):
                raise
            pause = max(usual, _pause_asked_for(error))
            console.print(f"The download failed ({error}). Trying again in {pause:g} s.")
            time.sleep(pause)
    return _fetch(url, path, console)


def _may_pass(error: requests.RequestException) -> bool:
    if error.response is not None:
        return error.response.status_code in _BUSY
    return isinstance(error, _BROKEN) and not isinstance(error, requests.exceptions.SSLError)


def _pause_asked_for(error: requests.RequestException) -> int:
    asked = "" if error.response is None else error.response.headers.get("Retry-After", "")
    return min(int(asked), LONGEST_PAUSE) if asked.isdecimal() else 0


def _fetch(url: str, path: Path, console: Console) -> None:
    columns = (BarColumn(), DownloadColumn(), TransferSpeedColumn(), TimeRemainingColumn())
    with (
        Progress(*columns, console=console, redirect_stdout=False) as progress,
        ExitStack() as responses,
    ):
        downloader = pooch.HTTPDownloader(
            progressbar=_PoochBar(progress),
            chunk_size=CHUNK_BYTES,
            timeout=TIMEOUT_SECONDS,
            # pooch leaves the connection open when a transfer fails.
            hooks={"response": lambda response, **_: responses.enter_context(response)},
        )
        downloader(url, str(path), None)


class _PoochBar:
    """A Rich progress bar behind the tqdm-like interface that pooch drives."""

    def __init__(self, progress: Progress) -> None:
        self.total = 0  # pooch sets it, and leaves it 0 if the server names no size
        self._progress = progress
        self._task = progress.add_task("", total=None)

    def update(self, n_bytes: int) -> None:
        self._progress.update(self._task, total=self.total or None, advance=n_bytes)

    def reset(self) -> None:
        # pooch ends by resetting and adding the total, which would empty a bar without one.
        if self.total:
            self._progress.update(self._task, completed=0)

    def close(self) -> None:
        self._progress.refresh()
