# @package _global_
# Table 2 of the IMSL paper: nine tasks on corrupted CMU-PIE faces.
defaults:
  - override /dataset: cmu_pie
  - override /noise: pixels

output_dir: outputs/table2

parts:
  table:
    sweeps:
      - split: ${lineups.pie_tasks}
        method: ${lineups.imsl_paper}
    outputs:
      - kind: table
        name: table2
        title: Accuracy on corrupted CMU-PIE
        rows: [split]
        columns: [method]
        average: true
        published: imsl_table2
