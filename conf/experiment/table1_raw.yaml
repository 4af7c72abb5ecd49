# @package _global_
# Table 1 of the IMSL paper, under the protocol inferred from its printed figures.
defaults:
  - override /dataset: cmu_pie
  - override /preprocess: unit
  - override /classifier: knn

classifier:
  metric: euclidean

output_dir: outputs/table1_raw

parts:
  table:
    sweeps:
      - split: ${lineups.pie_tasks}
        method: [lpp, lda, latlrr, lrcs]
      # RMSL fails on pixels of unit length, so it gets its program's input and dimension.
      - split: ${lineups.pie_tasks}
        method: rmsl
        preprocess: none
        method.n_components: 500
      - split: ${lineups.pie_tasks}
        method: [clrs1, clrs2, imsl, knn, shrinkage_lda]
        method.dtype: auto # to save time on pixels
    outputs:
      - kind: table
        name: table1_raw
        title: Accuracy on clean CMU-PIE, under the raw protocol, inferred from the printed figures
        rows: [split]
        columns: [method]
        average: true
        published: imsl_table1
