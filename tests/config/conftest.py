from commands import empty_folder, mvsub, mvsub_run, own_method, results, write_mat  # noqa: F401
