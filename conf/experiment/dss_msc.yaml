# @package _global_
# DSS-MSC beside the other clustering methods, with its affinities, sensitivity and ablation.
output_dir: outputs/dss_msc

parts:
  comparison:
    sweeps:
      - dataset: &all [yale, orl, msrcv1, hw, bbcsport]
        method: &methods [lrr, amgl_clustering, mlan_clustering, lmsc, dss_msc, concat_spectral, auto_cluster]
    outputs:
      - { kind: table, name: clustering, title: Clustering, rows: [dataset, method], columns: [metric], digits: 1 }
      - { kind: affinity, name: affinity, where: { method: dss_msc } }
      - { kind: history, name: convergence, measure: residual, lines: [dataset], where: { method: dss_msc } }
  # Other authors' figures for MSRCv1 use all five views.
  third_party:
    sweeps:
      - { dataset: msrcv1, dataset.views: null, method: *methods }
    outputs:
      - kind: table
        name: msrcv1_five_views
        title: Clustering five-view MSRCv1
        rows: [method]
        columns: [metric]
        single_view: best
        digits: 1
  ablation:
    sweeps:
      - { dataset: [yale, orl, msrcv1, bbcsport], method: dss_msc, method.parts: [both, shared, specific] }
    outputs:
      - kind: table
        name: ablation
        title: Ablation
        rows: [method]
        columns: [dataset]
        metrics: [accuracy]
        ticks:
          Shared: { method.parts: [both, shared] }
          Specific: { method.parts: [both, specific] }
        digits: 1
  # 640 latent features exceed the number of samples in each set, so they reduce nothing.
  projection:
    sweeps:
      - { dataset: [yale, orl, msrcv1, bbcsport], method: dss_msc, method.n_specific: [20, 80, 640], repeats: 3 }
    outputs:
      - { kind: table, name: projection, title: Latent features of each view, rows: [method.n_specific],
          columns: [dataset], metrics: [accuracy], digits: 1 }
  sensitivity:
    sweeps:
      - dataset: [yale, msrcv1, bbcsport]
        method: dss_msc
        method.lam: [1.0e-3, 0.01, 0.1, 1.0, 10.0]
        method.beta: [1.0e-5, 1.0e-4, 1.0e-3, 0.01, 0.1]
        repeats: 2
    outputs:
      - { kind: heatmap, name: sensitivity, x: method.lam, y: method.beta, panels: [dataset] }
