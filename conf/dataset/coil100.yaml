# 7200 images of 100 objects in four ranges of angle (unpaired).
_target_: mvsub.data.sets.turntable.load_coil100
title: COIL-100
split: v1v2
