# Judges the features of every recognition method.
_target_: mvsub.NearestNeighbours
k: 1
metric: cosine # or euclidean
