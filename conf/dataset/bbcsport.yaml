# 544 sports articles on 5 topics in two sparse text views (paired).
_target_: mvsub.data.sets.benchmarks.load_bbcsport
title: BBCSport
views: null  # all; or some of [segment1, segment2]
