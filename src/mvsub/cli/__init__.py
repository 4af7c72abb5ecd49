"""The `mvsub-run` and `mvsub` commands."""
