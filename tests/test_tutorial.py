"""Runs the tutorial's own files and commands, from a wheel installed outside the checkout."""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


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
    path = os.pathsep.join([str(folder / "bin"), str(Path(sys.executable).parent), os.defpath])
    return os.environ | {"PATH": path, "PYTHONPATH": str(folder)}


def test_the_tutorial_works_from_a_wheel(tmp_path):
    environment, work = install_wheel(tmp_path / "site"), tmp_path / "work"
    text = (ROOT / "docs" / "tutorial.md").read_text()
    for name, content in re.findall(
        r"^`(\S+)`:\n\n```\w+\n(.*?)```", text, re.DOTALL | re.MULTILINE
    ):
        (work / name).parent.mkdir(parents=True, exist_ok=True)
        (work / name).write_text(content)
    where = "python -c 'from mvsub.data.locations import CONF_DIR; print(CONF_DIR)'\n"
    script = where + "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL))

    done = subprocess.run(
        ["bash", "-ec", script], cwd=work, env=environment, capture_output=True, text=True
    )

    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith(str(tmp_path / "site" / "mvsub" / "conf"))
    assert "warning" not in done.stderr.lower()
    (table,) = re.findall(r"`(\S+\.tex)`", text)
    assert "Mean kernel" in (work / table).read_text()
    assert (work / "wine" / "report" / "report.html").exists()
