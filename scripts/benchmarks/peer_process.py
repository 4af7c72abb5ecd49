"""Running the other libraries, which live in an environment of their own."""

import os
import pickle
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mvsub.numerics.arrays import Array, Indices

# A name in `peer_methods.PEERS`, the views, the labels that it may see, and the number of classes.
Job = tuple[str, list[Array], Indices | None, int]


def ask(python: Path, threads: int, jobs: Sequence[Job]) -> list[dict[str, Any]]:
    """Each job's `labels`, CPU `seconds` and `library`, and what else its peer gives."""
    limits = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], str(threads))
    environment = os.environ | limits | {"PYTHONPATH": str(Path(__file__).parents[1])}
    with tempfile.TemporaryDirectory() as folder:
        answers = Path(folder, "answers")
        command: list[str | Path] = [python, "-m", "benchmarks.peer_methods", answers]
        subprocess.run(command, input=pickle.dumps(jobs), env=environment, check=True)
        return pickle.loads(answers.read_bytes())
