# Our recommended recogniser: repair, a discriminant metric, virtual samples and a soft vote.
_target_: mvsub.AutoRecognizer
title: Auto recognize
role: ours
preprocess: none
repair: true  # replace pixels that their neighbours contradict
intensities: true  # consider reading non-negative features as unit-length square roots
profile: true  # add quantiles of an image's values and contrasts
discriminant: true  # learn the metric from the labels
synthesis: true  # add virtual samples for the classes that a view lacks
discount: 0.25  # share by which distances to virtual samples are cut
adapt: true  # let cross-validation overrule the default reading and metric
