# @package _global_
# The quicker rivals on ten sets of other kinds: sensors, tables, omics, unequal classes, real gaps.
output_dir: outputs/benchmark_more
repeats: 3
time_limit: 300
memory_limit: 6

parts:
  leaderboard:
    sweeps:
      - dataset: ${lineups.more_sets}
        method: [nemo, snf, gmc, ee_imvc, pimvc, lmvsc, concat_kmeans, concat_spectral, auto_cluster]
    outputs:
      - { kind: leaderboard, name: leaderboard, title: Ten more sets, metrics: [accuracy, nmi] }
      - { kind: runtime, name: runtime, title: Time and memory }
      - { kind: datasets, name: datasets, title: Data sets }
