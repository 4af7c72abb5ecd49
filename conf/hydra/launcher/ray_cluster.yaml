# A Ray cluster that is already running. Needs the `ray` extra.
defaults:
  - ray

ray:
  init:
    address: auto
  remote:
    num_cpus: ${threads}
