# @package _global_
# Table 1 of the IMSL paper: nine tasks on clean CMU-PIE faces.
defaults:
  - override /dataset: cmu_pie

output_dir: outputs/table1

parts:
  table:
    sweeps:
      - split: ${lineups.pie_tasks}
        method: ${lineups.imsl_paper}
    outputs:
      - kind: table
        name: table1
        title: Accuracy on clean CMU-PIE
        rows: [split]
        columns: [method]
        average: true
        published: imsl_table1
