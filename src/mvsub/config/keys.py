"""The names of the config's groups, and of the keys that hold paths."""

# A group is a folder of options under conf/, of which an experiment uses one.
GROUPS = (
    "dataset",
    "method",
    "split",
    "mask",
    "noise",
    "preprocess",
    "impute",
    "classifier",
    "tune",
)

FOLDER_KEYS = ("data_dir", "output_dir")
FILE_KEYS = ("dataset.path", "mask.path")
# These name a file, or else something inside the data.
MAYBE_FILE_KEYS = ("dataset.labels", "dataset.samples")
