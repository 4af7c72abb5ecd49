# @package _global_
# From the protocol of table1 and table2 to that of their raw versions, one choice at a time.
defaults:
  - override /dataset: cmu_pie
  - override /split: task4
  - override /classifier: knn

repeats: 1
output_dir: outputs/imsl_walk

parts:
  clean:
    sweeps:
      - &axes
        method: [lpp, lda, latlrr, lrcs, rmsl, clrs1, clrs2, imsl, knn]
        method.dtype: auto
        preprocess: pca
        classifier.metric: [cosine, euclidean]
      - &pixels { <<: *axes, preprocess: unit, classifier.metric: euclidean }
      - { <<: *pixels, preprocess: none }
    outputs:
      - kind: table
        name: walk_clean
        title: Accuracy on clean CMU-PIE by protocol
        rows: [preprocess, classifier.metric]
        columns: [method]
        digits: 1
  corrupted:
    sweeps:
      - { <<: *axes, noise: pixels }
      - { <<: *pixels, noise: pixels, noise.values: [uniform, salt_and_pepper] }
    outputs:
      - kind: table
        name: walk_corrupted
        title: Accuracy on corrupted CMU-PIE by protocol
        rows: [preprocess, classifier.metric, noise.values]
        columns: [method]
        digits: 1
