# Our own recommended clustering: a diffusion map of a graph that fuses the views by ranks.
_target_: mvsub.AutoClusterer
title: Auto cluster
role: ours
preprocess: none  # it reads each kind itself
n_clusters: null       # null: the number of classes
distrust: true         # set aside wild cells, copies, outliers and wrong pairs
detect_text: true      # scale views that are mostly zero as text
scale_depth: true      # divide dense counts by each sample's depth, if that varies
root_skewed: true      # even out skewed and heavy-tailed features
denoise: true          # take the noise floor off the axes of each view
smooth_graphs: true    # read a graph as the other views, smoothed over it
weigh_views: true      # weigh each view by its agreement with the others
fill_views: true       # in the joint space, regress a missing view on the present ones
whiten: true           # damp the strongest axes
fuse_ranks: true       # seek neighbours in each view, and not only in the joint space
reassign: true         # Gaussians choose among the groups that the neighbours leave open
n_anchors: 5000        # the graph has this many samples
n_neighbors: null      # null: 8, beside half the mean cluster size up to 40
n_refinements: 1       # how often the metrics are re-learned from the graph
diffuse: true          # false: the usual n_clusters eigenvectors
keep_gaps: true        # prefer a cut along clear gaps, however unequal or curved its clusters
