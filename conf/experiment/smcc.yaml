# @package _global_
# The SMCC paper's evaluation: Tables 2 and 3, Figures 3 and 4.
output_dir: outputs/smcc

parts:
  table2:
    sweeps:
      - dataset: [orl, yale]
        split.label_ratio: &ratios [0.1, 0.2, 0.3, 0.4]
        method: &methods [lp, amgl, mlan, mvar, fish_mml, smcc, concat_lp, auto_classify]
    outputs:
      - &table
        kind: table
        name: table2
        title: Accuracy on the unlabelled samples
        rows: [method]
        columns: [dataset, split.label_ratio]
        single_view: both
        digits: 1
  table3:
    sweeps:
      - { dataset: [msrcv1, hw], split.label_ratio: *ratios, method: *methods }
    outputs:
      - { <<: *table, name: table3 }
  figure3:
    sweeps:
      - { dataset: &all [orl, yale, msrcv1, hw], split.label_ratio: 0.1, method: smcc }
    outputs:
      - { kind: history, name: figure3, measure: objective, panels: [dataset] }
  figure4:
    sweeps:
      - dataset: *all
        split.label_ratio: 0.1
        method: smcc
        method.beta: [1.0e-3, 0.01, 0.1, 1.0, 10.0, 100.0, 1.0e+3, 1.0e+4, 1.0e+5]
        method.lam: [1.0e-5, 1.0e-4, 1.0e-3, 0.01, 0.1, 1.0, 10.0, 100.0, 1.0e+3]
        repeats: 2
    outputs:
      - { kind: heatmap, name: figure4, x: method.lam, y: method.beta, panels: [dataset] }
