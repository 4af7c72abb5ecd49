# @package _global_
# mvsub's own three methods without each of their parts, and the recogniser under heavier noise.
output_dir: outputs/auto
repeats: 5

parts:
  recognize:
    sweeps:
      - &faces { dataset: cmu_pie, split: task1, noise: [none, pixels], method: auto_recognize }
      - { <<: *faces, method.repair: false }
      - { <<: *faces, method.intensities: false }
      - { <<: *faces, method.profile: false }
      - { <<: *faces, method.discriminant: false }
      - { <<: *faces, method.synthesis: false }
      - { <<: *faces, method.discount: 0.0 }
      - { <<: *faces, method.adapt: false }
      - &objects { dataset: coil100, split: v1v2, method: auto_recognize }
      - { <<: *objects, method.repair: false }
      - { <<: *objects, method.intensities: false }
      - { <<: *objects, method.profile: false }
      - { <<: *objects, method.discriminant: false }
      - { <<: *objects, method.synthesis: false }
      - { <<: *objects, method.discount: 0.0 }
      - { <<: *objects, method.adapt: false }
    outputs:
      - { kind: table, name: recognize, title: Ablation, rows: [method], columns: [dataset, noise], digits: 1 }
  noise:
    sweeps:
      - dataset: cmu_pie
        split: task1
        noise: pixels
        noise.rate: [0.05, 0.1, 0.2, 0.3, 0.4]
        noise.values: [uniform, salt_and_pepper]
        method: [shrinkage_lda, auto_recognize]
    outputs:
      - { kind: table, name: noise, title: Heavier noise, rows: [noise.values, method], columns: [noise.rate], digits: 1 }
  classify:
    sweeps:
      - &classify { dataset: &all [orl, yale, msrcv1, hw, bbcsport], method: auto_classify }
      - { <<: *classify, method.detect_text: false, dataset: bbcsport }
      - { <<: *classify, method.denoise: false }
      - { <<: *classify, method.weigh_views: false }
      - { <<: *classify, method.whiten: false }
      - { <<: *classify, method.n_refinements: 0 }
      - { <<: *classify, method.balance_classes: false }
    outputs:
      - &table { kind: table, name: classify, title: Ablation, rows: [method], columns: [dataset],
                 metrics: [accuracy], digits: 1 }
  cluster:
    sweeps:
      - &cluster { dataset: *all, method: auto_cluster }
      - { <<: *cluster, method.detect_text: false, dataset: bbcsport }
      - { <<: *cluster, method.denoise: false }
      - { <<: *cluster, method.weigh_views: false }
      - { <<: *cluster, method.whiten: false }
      - { <<: *cluster, method.n_refinements: 0 }
      - { <<: *cluster, method.diffuse: false }
    outputs:
      - { <<: *table, name: cluster }
  fill:
    sweeps:
      - dataset: hw
        mask: samples
        mask.rate: 0.5
        method: [auto_classify, auto_cluster]
        method.fill_views: [true, false]
    outputs:
      - { <<: *table, name: fill }
