# @package _global_
# The deep methods beside the best classical ones, on three sets of two views: complete, and with
# half of the samples incomplete, unaligned or mismatched. The whole needs a GPU or a cluster.
output_dir: outputs/benchmark_deep
repeats: 5

parts:
  table:
    sweeps:
      - &cub
        dataset: cub
        method: [dcp, mflvc, divide, dvimc, vital, corregen, nemo, snf, ee_imvc, dss_msc,
                 first_view, concat_kmeans, concat_spectral, auto_cluster]
        mask: none
        pairing: none
      - { <<: *cub, mask: samples, mask.rate: 0.5 }
      - { <<: *cub, pairing: [unaligned, mismatched], pairing.rate: 0.5 }

      # The first view keeps its labels. PHOG is first, as in CorreGen's published runs.
      - &scene15
        <<: *cub
        dataset: scene15
        dataset.views: [[PHOG, GIST]]
        method: [dcp, mflvc, divide, dvimc, corregen, nemo, snf, ee_imvc, dss_msc,
                 first_view, concat_kmeans, concat_spectral, auto_cluster]
      - { <<: *scene15, mask: samples, mask.rate: 0.5 }
      - { <<: *scene15, pairing: [unaligned, mismatched], pairing.rate: 0.5 }
      # Its authors' setting for this set, as DCP's below.
      - &scene15_vital { <<: *scene15, method: vital, method.batch_size: 512 }
      - { <<: *scene15_vital, mask: samples, mask.rate: 0.5 }
      - { <<: *scene15_vital, pairing: [unaligned, mismatched], pairing.rate: 0.5 }

      - &landuse21
        <<: *cub
        dataset: landuse21
        dataset.views: [[PHOG, LBP]]
        method: [mflvc, divide, dvimc, vital, corregen, nemo, snf, ee_imvc, dss_msc,
                 first_view, concat_kmeans, concat_spectral, auto_cluster]
      - { <<: *landuse21, mask: samples, mask.rate: 0.5 }
      - { <<: *landuse21, pairing: [unaligned, mismatched], pairing.rate: 0.5 }
      - &landuse21_dcp { <<: *landuse21, method: dcp, method.code_width: 40 }
      - { <<: *landuse21_dcp, mask: samples, mask.rate: 0.5 }
      - { <<: *landuse21_dcp, pairing: [unaligned, mismatched], pairing.rate: 0.5 }
    outputs:
      - { kind: table, name: deep, title: Deep and classical methods on two views,
          rows: [setting, method], columns: [dataset, metric], metrics: [accuracy, nmi], digits: 1 }
      - { kind: runtime, name: runtime, title: Time and memory }
      - { kind: history, name: training, title: Accuracy during training, measure: accuracy,
          where: { dataset: cub, method: "${lineups.deep}" } }
      - { kind: tsne, name: epochs, steps: all,
          where: { dataset: cub, method: vital, pairing: unaligned } }
