# CMU-PIE task 9 of the IMSL paper.
_target_: mvsub.PerClassAndView
title: Task 9
views: [C05, C07, C09, C27, C29]
per_class: 10 # training images per person and pose
