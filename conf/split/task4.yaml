# CMU-PIE task 4 of the IMSL paper.
_target_: mvsub.PerClassAndView
title: Task 4
views: [C05, C09, C27]
per_class: 10 # training images per person and pose
