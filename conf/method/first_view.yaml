# The control for wrongly paired views: auto_cluster on the first view alone.
_target_: mvsub.FirstViewClusterer
title: First view alone
role: control
preprocess: none  # it reads each kind itself
n_clusters: null  # null: the number of classes
