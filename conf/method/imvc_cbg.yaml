# IMVC-CBG (Wang et al., 2022), reconstructed: shared anchors and one bipartite graph.
_target_: mvsub.IMVCCBG
title: IMVC-CBG
role: paper
n_clusters: null        # null: the number of classes
lam: 1.0                # λ, spreads each sample over more anchors
anchors_per_cluster: 1  # the anchors, as a multiple of n_clusters
max_iter: 51            # most iterations
tol: 1.0e-3             # stop on the objective's relative change
grid:
  lam: [0.001, 0.1, 1.0, 10.0]
  anchors_per_cluster: [1, 2, 3, 5]
