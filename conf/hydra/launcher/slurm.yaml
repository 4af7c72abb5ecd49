# A SLURM job array. Needs the `slurm` extra; add hydra.launcher.partition=… and the like.
defaults:
  - submitit_slurm

cpus_per_task: ${threads}
mem_gb: 8
timeout_min: 240
array_parallelism: 64
