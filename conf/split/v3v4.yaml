# COIL-100 and ALOI-100: two angle views train, and the other two test.
_target_: mvsub.ByView
title: v3 + v4
train_views: [v3, v4]
