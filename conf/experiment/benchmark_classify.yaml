# @package _global_
# Every semi-supervised method on the 17 sets with 10% labels, complete and half incomplete.
defaults:
  - override /mask: samples

output_dir: outputs/benchmark_classify
repeats: 3
time_limit: 300
memory_limit: 6

parts:
  leaderboard:
    sweeps:
      - dataset: ${lineups.benchmark_sets}
        mask.rate: [0.0, 0.5]
        method: ${lineups.semi_supervised}
    outputs:
      - &board { kind: leaderboard, name: leaderboard, title: Complete views, metrics: [accuracy],
                 where: { mask.rate: 0.0 } }
      - { <<: *board, name: leaderboard_50, title: 50% incomplete, where: { mask.rate: 0.5 } }
