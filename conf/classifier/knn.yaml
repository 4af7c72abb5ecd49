# Judges the features of every recognition method.
_target_: mvsub.evaluation.classifier.NearestNeighbours
k: 1
metric: cosine # or euclidean
