# CMU-PIE task 5 of the IMSL paper.
_target_: mvsub.PerClassAndView
title: Task 5
views: [C09, C27, C29]
per_class: 10 # training images per person and pose
