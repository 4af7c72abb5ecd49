"""Runs the tutorial's own files and commands, from a wheel installed outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
ABSENT = [program for program in ("octave", "pdflatex", "bibtex") if not shutil.which(program)]


def install_wheel(folder):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (wheel,) = folder.glob("*.whl")
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-index",
        "--target",
        folder,
    ]
    subprocess.run([*install, wheel], check=True, capture_output=True)
    path = os.pathsep.join(
        [str(folder / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]]
    )
    return os.environ | {"PATH": path, "PYTHONPATH": str(folder)}


def follow_tutorial(folder):
    """Runs each block of commands whose programs are installed. Returns the working folder."""
    environment, work = install_wheel(folder / "site"), folder / "work"
    text = (ROOT / "docs" / "tutorial.md").read_text()
    for name, content in re.findall(
        r"^`(\S+)`:\n\n```\w+\n(.*?)```", text, re.DOTALL | re.MULTILINE
    ):
        (work / name).parent.mkdir(parents=True, exist_ok=True)
        (work / name).write_text(content)
    where = "python -c 'from mvsub.data.locations import CONF_DIR; print(CONF_DIR)'\n"
    blocks = re.findall(r"```sh\n(.*?)```", text, re.DOTALL)
    script = where + "".join(block for block in blocks if not {*ABSENT} & {*block.split()})

    done = subprocess.run(
        ["bash", "-ec", script], cwd=work, env=environment, input="", capture_output=True, text=True
    )

    assert done.returncode == 0, done.stderr + done.stdout[-2000:]
    assert done.stdout.startswith(str(folder / "site" / "mvsub" / "conf"))
    assert "warning:" not in done.stderr.lower()
    return work


def test_the_tutorial_works_from_a_wheel(tmp_path):
    work = follow_tutorial(tmp_path)

    table = (work / "runs" / "scores.tex").read_text()
    assert re.findall(r"^(Mean kernel.*?|Co.*?) &", table, re.MULTILINE) == [
        r"Co-Reg~\cite{kumar2011coreg}",
        "Mean kernel (ours)",
    ]
    assert {"curve.pdf", "tsne.pdf", "mvsub.bib"} <= {it.name for it in (work / "runs").iterdir()}
    if "octave" not in ABSENT:
        accuracies = re.findall(r"^k-means\$\^\\S\$ & \D*(\d+)", table, re.MULTILINE)
        assert int(accuracies[0]) > 60
    if not {"pdflatex", "bibtex"} & {*ABSENT}:
        log = (work / "paper.log").read_text(errors="replace")
        assert "Output written on paper.pdf" in log
        assert not re.search("undefined|Overfull", log)
    if ABSENT:
        pytest.skip(f"all steps passed but those that need {' and '.join(ABSENT)}, which is absent")
