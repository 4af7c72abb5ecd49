"""Writing files so that other processes, and a later run, see all of each or none."""

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """A private path with the same name, which becomes `path` if the block ends without error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".part-", dir=path.parent) as folder:
        draft = Path(folder) / path.name
        yield draft
        draft.replace(path)


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` in one step, once `content` is safely on disk."""
    write_together({path: content})


def write_together(contents: Mapping[Path, bytes]) -> None:
    """Replace these files, but none of them until all are safely on disk."""
    with ExitStack() as drafts:
        for path, content in contents.items():
            try:
                with drafts.enter_context(staged(path)).open("wb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
            except OSError as error:
                raise OSError(error.errno, error.strerror, str(path)) from error
