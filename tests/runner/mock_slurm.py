"""Stands in for sbatch, srun, squeue and scancel. A task is a local process group."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

STATE = Path(os.environ["MOCK_SLURM"])


def sbatch(script):
    text = Path(script).read_text()
    if "--partition=closed" in text:
        sys.exit("sbatch: error: invalid partition specified: closed")
    job = 1 + len(list(STATE.glob("*.environment")))
    (STATE / f"{job}.environment").write_text(json.dumps(dict(os.environ)))
    last = re.search(r"--array=0-(\d+)", text)
    for index in range(int(last[1]) + 1) if last else [None]:
        task = f"{job}_{index}" if last else f"{job}"
        own = {"SLURM_ARRAY_JOB_ID": str(job), "SLURM_ARRAY_TASK_ID": str(index)} if last else {}
        log = re.search(r"--error=(.*)", text)[1].strip("'").replace("%A_%a", task)
        log = Path(log.replace("%j", task))
        log.parent.mkdir(parents=True, exist_ok=True)
        process = subprocess.Popen(
            ["bash", script],
            env=os.environ | own | {"SLURM_JOB_ID": str(job)},
            stdout=subprocess.DEVNULL,
            stderr=log.open("w"),
            start_new_session=True,
        )
        (STATE / f"{task}.pid").write_text(str(process.pid))
    print(f"Submitted batch job {job}")


def srun(*words):
    start = next(i for i, word in enumerate(words) if word == "-u") - 1
    os.execv(words[start], words[start:])


def squeue(*words):
    for path in STATE.glob("*.pid"):
        with suppress(OSError):
            if ") Z" not in Path(f"/proc/{path.read_text()}/stat").read_text():
                print(path.stem, "RUNNING")


def scancel(job):
    (STATE / f"{job}.cancelled").touch()
    for path in STATE.glob(f"{job}*.pid"):
        with suppress(ProcessLookupError):
            os.killpg(int(path.read_text()), signal.SIGTERM)


globals()[sys.argv[1]](*sys.argv[2:])
