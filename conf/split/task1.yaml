# CMU-PIE task 1 of the IMSL paper.
_target_: mvsub.PerClassAndView
title: Task 1
views: [C05, C07]
per_class: 10 # training images per person and pose
