# CMU-PIE task 6 of the IMSL paper.
_target_: mvsub.PerClassAndView
title: Task 6
views: [C05, C07, C09]
per_class: 10 # training images per person and pose
