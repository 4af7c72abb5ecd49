import numpy as np
import psutil
import pytest

import mvsub
from mvsub.methods import memory
from synthetic import few_labels, paired

JOB = "system.slice/slurmstepd.scope/job_7"
LAYOUTS = {
    "a SLURM job above its step": (
        f"0::/{JOB}/step_0/task_0",
        {
            f"{JOB}/step_0/task_0/memory.max": "max",
            f"{JOB}/memory.max": "5000",
            f"{JOB}/memory.current": "3000",
            f"{JOB}/memory.stat": "anon 1000\nactive_file 500\ninactive_file 1500",
        },
    ),
    "version 1": (
        "5:cpu,cpuacct:/\n4:memory:/slurm/job_7/step_0\n0::/",
        {
            "memory/memory.limit_in_bytes": str(2**63 - 4096),
            "memory/slurm/job_7/step_0/memory.limit_in_bytes": "6000",
            "memory/slurm/job_7/step_0/memory.usage_in_bytes": "2500",
            "memory/slurm/job_7/step_0/memory.stat": "total_inactive_file 500",
        },
    ),
    "a container that sees only its own level": ("0::/docker/abc", {"memory.max": "4000"}),
}


@pytest.mark.parametrize(("membership", "files"), LAYOUTS.values(), ids=LAYOUTS)
def test_a_control_group_leaves_its_limit_less_what_cannot_be_freed(tmp_path, membership, files):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert memory.available_bytes(tmp_path) == 4000


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_AS"), reason="the system has no ulimit -v")
def test_ulimit_leaves_what_the_process_has_not_mapped():
    process = psutil.Process()
    before = process.rlimit(psutil.RLIMIT_AS)
    process.rlimit(psutil.RLIMIT_AS, (process.memory_info().vms + 10**8, before[1]))
    try:
        available = memory.available_bytes()
    finally:
        process.rlimit(psutil.RLIMIT_AS, before)
    assert available == pytest.approx(10**8, rel=0.1)


def allocate_too_much(*_):
    return np.empty((2**30, 2**27))


@pytest.mark.parametrize(
    ("base", "cure"),
    [
        (mvsub.ConcatKMeans, "auto_cluster"),
        (mvsub.SemiSupervisedClassifier, "auto_classify"),
        (mvsub.Recognizer, "auto_recognize"),
    ],
)
def test_a_failed_allocation_names_the_method_the_size_and_the_cure(base, cure):
    Xs, y = paired(per_class=10, widths=(4, 3))
    method = type("Greedy", (base,), {"_fit": allocate_too_much})()
    X = np.hstack(Xs) if base is mvsub.Recognizer else Xs
    message = rf"Greedy ran out of memory on 30 samples with 7 features \(.* EiB.*use {cure}"
    with pytest.raises(MemoryError, match=message):
        method.fit(X, few_labels(y))
