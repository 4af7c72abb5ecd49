import psutil
import pytest

from mvsub.methods import memory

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
def test_a_control_group_leaves_its_limit_less_what_cannot_be_freed(
    tmp_path, monkeypatch, membership, files
):
    for name, text in (files | {"cgroup": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(memory, "_MEMBERSHIP", tmp_path / "cgroup")
    monkeypatch.setattr(memory, "_GROUPS", tmp_path)
    assert memory.available_bytes() == 4000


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
