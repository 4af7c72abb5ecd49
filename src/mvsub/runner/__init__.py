"""Planning a run, computing its missing repeats, and giving back the results."""
