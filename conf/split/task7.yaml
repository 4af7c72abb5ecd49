# CMU-PIE task 7 of the IMSL paper.
_target_: mvsub.PerClassAndView
title: Task 7
views: [C05, C09, C27, C29]
per_class: 10 # training images per person and pose
