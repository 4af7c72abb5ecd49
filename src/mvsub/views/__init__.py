"""Paired views, and what a fit saw of them.

Every input takes one way: `reading` (or a file's reader) lines up the rows with `ids`, `settling`
decides on missing views, bad cells and kinds, and `checking` hands the `Views` to a method. The
`Schema` of that fit then matches new samples to it.
"""
