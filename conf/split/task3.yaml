# CMU-PIE task 3 of the IMSL paper.
_target_: mvsub.PerClassAndView
title: Task 3
views: [C27, C29]
per_class: 10 # training images per person and pose
