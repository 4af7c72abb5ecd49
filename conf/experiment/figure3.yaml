# @package _global_
# Figure 3 of the IMSL paper: ALOI-100, by the pair of views that trains.
defaults:
  - override /dataset: aloi100

output_dir: outputs/figure3

parts:
  figure:
    sweeps:
      - split: ${lineups.view_pairs}
        method: ${lineups.imsl_paper}
    outputs:
      - { kind: bars, name: figure3, x: split }
      - { kind: table, name: figure3_table, title: Accuracy on ALOI-100, rows: [split], columns: [method], average: true }
