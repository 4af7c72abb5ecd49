# Our own recommended clustering: a diffusion map of a joint space with a re-learned metric.
_target_: mvsub.methods.clustering.auto.AutoClusterer
title: Auto cluster
role: ours
n_clusters: null       # null: the number of classes
detect_text: true      # scale views that are mostly zero as text
denoise: true          # take the noise floor off the axes of each view
weigh_views: true      # weigh each view by its agreement with the others
fill_views: true       # regress a missing view on the present ones
whiten: true           # damp the strongest joint axes
n_anchors: 5000        # neighbours are sought among this many samples
n_neighbors: null      # null: half the mean cluster size, from 8 to 40
n_refinements: 1       # how often the metric is re-learned from the clusters found
diffuse: true          # false: the usual n_clusters eigenvectors
