# CMU-PIE task 8 of the IMSL paper.
_target_: mvsub.PerClassAndView
title: Task 8
views: [C05, C07, C09, C27]
per_class: 10 # training images per person and pose
