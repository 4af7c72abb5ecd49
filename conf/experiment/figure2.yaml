# @package _global_
# Figure 2 of the IMSL paper: COIL-100, by the pair of views that trains.
defaults:
  - override /dataset: coil100

output_dir: outputs/figure2

parts:
  figure:
    sweeps:
      - split: ${lineups.view_pairs}
        method: ${lineups.imsl_paper}
    outputs:
      - { kind: bars, name: figure2, x: split }
      - { kind: table, name: figure2_table, title: Accuracy on COIL-100, rows: [split], columns: [method], average: true }
