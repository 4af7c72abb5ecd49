# @package _global_
# Figure 4 of the IMSL paper: accuracy by iteration, dimension p, α and λ.
defaults:
  - override /dataset: cmu_pie

output_dir: outputs/figure4

parts:
  iterations:
    sweeps:
      - { split: task1, method: [imsl, imsl_stable], method.keep_path: true }
    outputs:
      - { kind: history, name: figure4a, measure: accuracy }
  dimension:
    sweeps:
      - split: &tasks [task1, task6, task8, task9]
        method: imsl
        method.n_components: [10, 25, 50, 100, 200]
    outputs:
      - { kind: curve, name: figure4b, x: method.n_components, lines: split }
      - { kind: table, name: figure4b_table, title: Accuracy by dimension, rows: [split], columns: [method.n_components], digits: 1 }
  alpha:
    sweeps:
      - { split: *tasks, method: imsl, method.alpha: [1.0e-6, 1.0e-4, 0.01, 1.0, 100.0] }
    outputs:
      - { kind: curve, name: figure4c, x: method.alpha, lines: split }
      - { kind: table, name: figure4c_table, title: Accuracy by α, rows: [split], columns: [method.alpha], digits: 1 }
  lam:
    sweeps:
      - { split: *tasks, method: imsl, method.lam: [1.0e-6, 1.0e-4, 0.01, 1.0, 100.0] }
    outputs:
      - { kind: curve, name: figure4d, x: method.lam, lines: split }
      - { kind: table, name: figure4d_table, title: Accuracy by λ, rows: [split], columns: [method.lam], digits: 1 }
