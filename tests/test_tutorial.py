"""Runs the tutorial's own files and commands, from a wheel installed outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
TUTORIAL = (ROOT / "docs" / "tutorial.md").read_text("utf-8")
BLOCKS = re.findall(r"```sh\n(.*?)```", TUTORIAL, re.DOTALL)
HAS_LATEX = all(map(shutil.which, ["pdflatex", "bibtex"]))

pytestmark = pytest.mark.slow


def with_programs_from(*folders):
    path = [*map(str, folders), str(Path(sys.executable).parent), os.environ["PATH"]]
    return os.environ | {"PATH": os.pathsep.join(path)}


def install_wheel(folder):
    """Returns the environment in which the commands come from the wheel."""
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (wheel,) = folder.glob("*.whl")
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--no-compile"]
    subprocess.run([*pip, "--target", folder, wheel], check=True, capture_output=True)
    return with_programs_from(folder / "bin") | {"PYTHONPATH": str(folder)}


def follow(blocks, work, environment):
    """Write the tutorial's files, and run these blocks of its commands. Returns their output."""
    files = re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)```", TUTORIAL, re.DOTALL | re.MULTILINE)
    for name, content in files:
        (work / name).parent.mkdir(parents=True, exist_ok=True)
        (work / name).write_text(content, "utf-8")
    command = ["bash", "-ec", "".join(blocks)]
    done = subprocess.run(
        command, cwd=work, env=environment, input="", capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr + done.stdout[-2000:]
    assert "warning:" not in done.stderr.lower()
    return done.stdout


def without_latex(blocks):
    return [block.replace(" pdf=true", "") for block in blocks if "pdflatex" not in block]


def test_one_command_takes_a_method_to_a_pdf_from_a_wheel(tmp_path):
    blocks = [block for block in BLOCKS if "octave" not in block]
    blocks = blocks if HAS_LATEX else without_latex(blocks)
    where = "python -c 'from mvsub.data.locations import CONF_DIR; print(CONF_DIR)'\n"
    work = tmp_path / "work"

    printed = follow([where, *blocks], work, install_wheel(tmp_path / "site"))

    assert printed.startswith(str(tmp_path / "site" / "mvsub" / "conf"))
    table = (work / "runs" / "scores.tex").read_text()
    measured = [r"Co-Reg~\cite{kumar2011coreg}", "Mean kernel (ours)"]
    methods = re.findall(r"& ((?:Mean kernel|Co-Reg|Rival).*?) &", table)
    assert methods == [*measured, "Rival A (quoted)", *measured, *measured]
    assert r"88.4$\pm$1.2$^{a}$ & 66.0$^{a}$" in table
    assert "Quoted from A made-up paper, Table 2." in table
    assert {"curve.pdf", "tsne.pdf", "mvsub.bib"} <= {it.name for it in (work / "runs").iterdir()}
    if not HAS_LATEX:
        pytest.skip("every step passed but the PDFs, which need pdflatex and bibtex")
    assert (work / "runs" / "report.pdf").read_bytes().startswith(b"%PDF")
    log = (work / "paper.log").read_text(errors="replace")
    assert "Output written on paper.pdf" in log
    assert "runs/curve.pdf" in log
    assert not re.search("undefined|Overfull", log)


@pytest.mark.skipif(not shutil.which("octave"), reason="Octave is not installed")
def test_a_rival_in_octave_joins_the_table(tmp_path):
    follow(without_latex(BLOCKS), tmp_path, with_programs_from())

    table = (tmp_path / "runs" / "scores.tex").read_text()
    accuracies = re.findall(r"k-means\$\^\\S\$ & \D*(\d+)", table)
    assert len(accuracies) == 3
    assert int(accuracies[0]) > 60
