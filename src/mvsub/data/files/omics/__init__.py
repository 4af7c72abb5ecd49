"""The formats of R and of single-cell tools. Each is opened by its own library."""
