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
  paired:
    sweeps:
      - &paired
        dataset: [msrcv1, cub, prokaryotic, three_sources, eyaleb10, sensit300, dermatology, cesc,
                  webkb_cornell]
        mask: samples
        mask.rate: [0.0, 0.5]
        method: [auto_cluster, auto_classify]
        repeats: 1
      - { <<: *paired, dataset: cora }
      - { <<: *paired, method.smooth_graphs: false, dataset: cora }
      - { <<: *paired, method.distrust: false }
      - { <<: *paired, method.detect_text: false, dataset: [three_sources, webkb_cornell] }
      - { <<: *paired, method.scale_depth: false, dataset: [eyaleb10, cesc] }
      - <<: *paired
        method.root_skewed: false
        dataset: [msrcv1, cub, eyaleb10, sensit300, dermatology, cesc]
      - { <<: *paired, method.denoise: false }
      - { <<: *paired, method.weigh_views: false }
      - { <<: *paired, method.fill_views: false, mask.rate: 0.5 }
      - { <<: *paired, method.whiten: false }
      - { <<: *paired, method.fuse_ranks: false }
      - { <<: *paired, method.n_refinements: 0 }
      - { <<: *paired, method.reassign: false }
      - { <<: *paired, method: auto_cluster, method.diffuse: false }
      - { <<: *paired, method: auto_cluster, method.keep_gaps: false }
      - { <<: *paired, method: auto_classify, method.balance_classes: false }
    outputs:
      - { kind: table, name: paired, title: Ablation, rows: [method], columns: [mask.rate, dataset],
          metrics: [accuracy], digits: 1, std: false }
