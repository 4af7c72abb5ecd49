# @package _global_
# Every clustering method on 17 sets with complete views.
output_dir: outputs/benchmark
repeats: 3
time_limit: 300
memory_limit: 6

parts:
  leaderboard:
    sweeps:
      - dataset: ${lineups.benchmark_sets}
        method: ${lineups.clustering}
    outputs:
      - { kind: leaderboard, name: leaderboard, title: Complete views, metrics: [accuracy, nmi] }
      - { kind: ranks, name: ranks, caption: Mean ranks with complete views, single_view: best }
      - { kind: time, name: time, caption: Accuracy against time, pooled: true, single_view: best }
      - { kind: runtime, name: runtime, title: Time and memory }
      - { kind: datasets, name: datasets, title: Data sets }
