# @package _global_
# What each part of IMSL adds, at the paper's μ and at one where the thresholds act.
defaults:
  - override /dataset: cmu_pie

output_dir: outputs/imsl_ablation

parts:
  ablation:
    sweeps:
      - &whole { split: task1, noise: [none, pixels], method: imsl, method.mu: [1.0e-6, 0.1] }
      - { <<: *whole, method.latent: false }
      - { <<: *whole, method.dual: false }
      - { <<: *whole, method.alpha: 0.0 }
      - { <<: *whole, shuffle_labels: true }
    outputs:
      - kind: table
        name: imsl_ablation
        title: IMSL without each of its parts
        ticks:
          Latent factor: method.latent
          Dual decomposition: method.dual
          Graph term: method.alpha
          True labels: { shuffle_labels: false }
        columns: [noise, method.mu]
        digits: 1
