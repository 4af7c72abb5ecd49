"""Where a data set comes from, and finding a copy of it on disk."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from mvsub.data.archives import ARCHIVE_SUFFIXES, file_digest, holds_members
from mvsub.data.errors import DataError
from mvsub.data.locations import Folder, fallback_data_dir, resolve_data_dir


@dataclass(frozen=True, kw_only=True)
class Source:
    """A data set's origin, and the files that may hold it in `<data folder>/<name>/`.

    Attributes:
        mirrors: Further addresses of the same file, which are tried in turn if `url` fails.
        filename: The name that the file at `url` takes on disk.
        hashes: That file's "sha256" or "md5", if it is known and stable.
        alternatives: Other files that hold the set, best first. They come before `filename`.
        images: Matches the paths of the set's images, if it may also be an unpacked folder or an
            archive of any name.
    """

    name: str
    title: str
    credit: str
    terms: str
    url: str
    mirrors: tuple[str, ...] = ()
    filename: str
    hashes: dict[str, str] = field(default_factory=dict)
    alternatives: tuple[str, ...] = ()
    images: re.Pattern[str] | None = None

    def folders(self, data_dir: Folder) -> tuple[Path, Path]:
        """The set's folder, and the one that stands in when that is read-only."""
        return resolve_data_dir(data_dir) / self.name, fallback_data_dir() / self.name

    def find(self, data_dir: Folder) -> Path | None:
        """The file or folder that holds the set, if there is one."""
        for folder in self.folders(data_dir):
            try:
                if path := self._find_in(folder):
                    return path
            except OSError as error:
                raise DataError(f"{folder} cannot be read ({error.strerror}).") from error
        return None

    def check_hash(self, path: Path) -> None:
        """Refuse a file that has the download's name but not its bytes."""
        for algorithm, expected in self.hashes.items():
            if path.name == self.filename and file_digest(path, algorithm) != expected:
                raise DataError(
                    f"{path} is damaged, or is another version of {self.title}: its {algorithm} "
                    f"is not {expected}. Remove it and run `mvsub data download {self.name}`, or "
                    "open a file of your own with dataset=file."
                )

    def obtain(self, data_dir: Folder, check: Callable[[Path], object] | None = None) -> Path:
        """The set's file or folder, downloaded if absent and then kept only if `check` passes."""
        if path := self.find(data_dir):
            if self.images is None:  # An archive may be repacked, so its loader checks the images.
                self.check_hash(path)
            return path
        from mvsub.data.download import download  # pooch is slow to import

        return download(self, data_dir, check)

    def image_pattern(self) -> re.Pattern[str]:
        """`images`, for a set that is known to have them."""
        assert self.images is not None
        return self.images

    def manual_steps(self, data_dir: Folder) -> str:
        """Which file goes where, for someone who fetches it by hand."""
        return f"Fetch {self.url} and save it as {self.folders(data_dir)[0] / self.filename}"

    def _find_in(self, folder: Path) -> Path | None:
        for name in (*self.alternatives, self.filename):
            if (folder / name).is_file():
                return folder / name
        if self.images is None:
            return None
        if holds_members(folder, self.images):
            return folder
        visible = sorted(folder.glob("[!.]*"))
        return next((path for path in visible if path.name.endswith(ARCHIVE_SUFFIXES)), None)
