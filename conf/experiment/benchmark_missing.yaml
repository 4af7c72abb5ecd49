# @package _global_
# The 17 sets when some samples lack views: the methods for that, and others behind a fill.
defaults:
  - override /mask: samples

output_dir: outputs/benchmark_missing
repeats: 3
time_limit: 300
memory_limit: 6

parts:
  leaderboard:
    sweeps:
      - dataset: ${lineups.benchmark_sets}
        mask.rate: [0.3, 0.5, 0.7]
        method: ${lineups.missing_views}
    outputs:
      - &board { kind: leaderboard, name: leaderboard_30, title: 30% incomplete,
                 metrics: [accuracy, nmi], where: { mask.rate: 0.3 } }
      - { <<: *board, name: leaderboard_50, title: 50% incomplete, where: { mask.rate: 0.5 } }
      - { <<: *board, name: leaderboard_70, title: 70% incomplete, where: { mask.rate: 0.7 } }
      - { kind: ranks, name: ranks, caption: Mean ranks with missing views }
      - { kind: time, name: time, caption: Accuracy against time, pooled: true }
