# What the benchmark's presets share: the inputs that suit each method, one fill, and the limits.
repeats: 3
time_limit: 300
memory_limit: 6

task_defaults:
  clustering: { preprocess: by_kind, impute: regression }
  semi_supervised: { preprocess: by_kind, impute: regression }

# The later rivals name their preprocessing in their own files.
method_defaults:
  auto_cluster: { preprocess: none } # it reads each kind itself
  auto_classify: { preprocess: none }
  dss_msc: { preprocess: none } # its own unit length suits it better than term weights
  # These score higher on z-scores than with their own programs' scaling alone.
  amgl_clustering: &zscored { preprocess: by_kind_zscore }
  mlan_clustering: *zscored
  amgl: *zscored
  mlan: *zscored
  gmc: *zscored
  pimvc: *zscored
