# 7200 images of ALOI's first 100 objects in four ranges of angle (unpaired).
_target_: mvsub.data.sets.turntable.load_aloi100
title: ALOI-100
split: v1v2
