# @package _global_
# Table 2 of the IMSL paper, under the protocol inferred from its printed figures.
defaults:
  - override /dataset: cmu_pie
  - override /preprocess: unit
  - override /classifier: knn
  - override /noise: pixels

classifier:
  metric: euclidean
noise:
  values: salt_and_pepper

output_dir: outputs/table2_raw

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
        name: table2_raw
        title: Accuracy on corrupted CMU-PIE, under the raw protocol, inferred from the printed figures
        rows: [split]
        columns: [method]
        average: true
        published: imsl_table2
