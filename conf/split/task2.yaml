# CMU-PIE task 2 of the IMSL paper.
_target_: mvsub.PerClassAndView
title: Task 2
views: [C07, C09]
per_class: 10 # training images per person and pose
