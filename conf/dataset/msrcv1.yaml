# 210 photographs of 7 kinds of object in up to five feature views (paired).
_target_: mvsub.data.sets.benchmarks.load_msrcv1
title: MSRCv1
views: [CM, GIST, LBP, CENTRIST]  # the SMCC paper's four; null for all, which adds HOG
