# 2000 handwritten digits in six feature views (paired).
_target_: mvsub.data.sets.benchmarks.load_hw
title: HW
views: null  # all; or some of [PIX, FOU, FAC, ZER, KAR, MOR]
