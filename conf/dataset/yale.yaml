# 165 faces of 15 people in three feature views (paired).
_target_: mvsub.data.sets.faces.load_yale
title: Yale
views: null  # all; or some of [intensity, LBP, Gabor]
