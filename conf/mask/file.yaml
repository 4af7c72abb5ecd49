# A fold file: one n × V matrix of 0 and 1 per repeat.
_target_: mvsub.FoldFile
path: ???
variable: null # which variable holds the masks, if several could
