"""The steps that `auto_classify` and `auto_cluster` share."""
