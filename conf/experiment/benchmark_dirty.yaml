# @package _global_
# What a little dirt costs: six sets, clean and with four kinds of dirt, for both paired tasks.
output_dir: outputs/benchmark_dirty
repeats: 3
time_limit: 300
memory_limit: 6

parts:
  clustering:
    sweeps:
      - &clean
        dataset: [msrcv1, cub, hw, leaves100, dermatology, aloi10]
        method: [nemo, snf, ee_imvc, concat_spectral, first_view, auto_cluster]
        noise: none
        pairing: none
      - &outliers { <<: *clean, noise: outliers, noise.rate: 0.005, noise.scale: 200.0 }
      - &duplicates { <<: *clean, noise: duplicates, noise.rate: 0.33 }
      - &random { <<: *clean, noise: random_samples, noise.rate: 0.03 }
      - &mismatched { <<: *clean, pairing: mismatched, pairing.rate: 0.2, pairing.views: 2 }
    outputs:
      - &table { kind: table, name: clustering, title: Clustering of dirty data,
                 rows: [setting, method], columns: [dataset], metrics: [accuracy],
                 digits: 1, std: false }
  classification:
    sweeps:
      - <<: *clean
        method: &classifiers [smcc, mlan, concat_lp, first_view_classify, auto_classify]
      - { <<: *outliers, method: *classifiers }
      - { <<: *duplicates, method: *classifiers }
      - { <<: *random, method: *classifiers }
      - { <<: *mismatched, method: *classifiers }
    outputs:
      - { <<: *table, name: classification, title: Classification of dirty data }
