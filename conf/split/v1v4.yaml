# COIL-100 and ALOI-100: two angle views train, and the other two test.
_target_: mvsub.ByView
title: v1 + v4
train_views: [v1, v4]
