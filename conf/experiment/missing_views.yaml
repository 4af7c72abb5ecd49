# @package _global_
# Accuracy against the share of samples that lack some views.
defaults:
  - override /dataset: hw
  - override /mask: samples

output_dir: outputs/missing_views
repeats: 5

parts:
  clustering:
    sweeps:
      - mask.rate: &rates [0.1, 0.3, 0.5, 0.7, 0.9]
        method: [mlan_clustering, concat_spectral]
        impute: &fills [mean, regression]
      - { mask.rate: *rates, method: auto_cluster }
    outputs:
      - { kind: curve, name: clustering, caption: Clustering, x: mask.rate }
      - { kind: table, name: clustering_table, title: Clustering, rows: [method], columns: [mask.rate], metrics: [accuracy], digits: 1 }
  semi_supervised:
    sweeps:
      - { mask.rate: *rates, method: [smcc, concat_lp], impute: *fills }
      - { mask.rate: *rates, method: auto_classify }
    outputs:
      - { kind: curve, name: semi_supervised, caption: 10% labels, x: mask.rate }
      - { kind: table, name: semi_supervised_table, title: Classification, rows: [method], columns: [mask.rate], digits: 1 }
