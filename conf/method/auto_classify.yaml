# Our own recommended classifier: label propagation in a joint space with a re-learned metric.
_target_: mvsub.methods.semi_supervised.auto.AutoClassifier
title: Auto classify
role: ours
detect_text: true      # scale views that are mostly zero as text
denoise: true          # take the noise floor off the axes of each view
weigh_views: true      # weigh each view by its agreement with the others
fill_views: true       # regress a missing view on the present ones
whiten: true           # damp the strongest joint axes
n_anchors: 5000        # neighbours are sought among this many samples
n_neighbors: 10        # neighbours of each sample
n_refinements: 2       # how often the metric is re-learned from the labels found
balance_classes: true  # pull class sizes towards their shares of the given labels
