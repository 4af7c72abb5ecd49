# This share of the samples each lose between 1 and V − 1 views.
_target_: mvsub.SampleMask
rate: 0.3
