# 11,554 faces of 68 people in five poses (unpaired).
_target_: mvsub.data.sets.pie.load_pie
title: CMU-PIE
split: task1
