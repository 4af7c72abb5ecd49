# 400 faces of 40 people in three feature views (paired).
_target_: mvsub.data.sets.faces.load_orl
title: ORL
views: null  # all; or some of [intensity, LBP, Gabor]
