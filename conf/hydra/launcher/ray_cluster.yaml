# A Ray cluster that is already running. Needs the `ray` extra.
defaults:
  - ray

ray:
  init:
    address: auto
    object_store_memory: null # Ray refuses a size when it joins a cluster
  remote:
    num_cpus: ${threads}
