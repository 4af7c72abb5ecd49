# @package _global_
# The views and the missing rates that papers on deep methods use.
defaults:
  - override /mask: samples

output_dir: outputs/benchmark_two_views
repeats: 3
time_limit: 300
memory_limit: 6

parts:
  table:
    sweeps:
      - &runs { dataset: cub, mask.rate: [0.0, 0.5], method: "${lineups.missing_views}" }
      - { <<: *runs, dataset: scene15, dataset.views: [[GIST, PHOG]] }
      - { <<: *runs, dataset: landuse21, dataset.views: [[PHOG, LBP]] }
    outputs:
      - { kind: table, name: two_views, title: Two views, rows: [method],
          columns: [dataset, mask.rate, metric], metrics: [accuracy, nmi], digits: 1, std: false }
