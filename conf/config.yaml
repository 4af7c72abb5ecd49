# Every key here can be overridden on the command line, as in `mvsub-run dataset=hw method=smcc`.
defaults:
  - _self_
  - lineups
  - dataset: digit_poses
  - method: imsl
  # null: the data set's or the method's own choice, or else the task's (see task_defaults)
  - split: null
  - mask: null
  - preprocess: null
  - impute: null
  - classifier: null
  - pairing: none
  - noise: none
  - tune: none
  - experiment: null
  - override hydra/launcher: joblib # for sweeps and presets; a single run stays in its process
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

repeats: null # null: 5 for recognition, 10 otherwise, or one per mask of a fold file
seed: 0
threads: 1 # per fit; a sweep runs as many fits at once as there are cores for
max_samples: null # each repeat draws at most so many samples, with the classes in proportion
shuffle_labels: false # a control for recognition: the method learns from permuted labels
order: shuffled # sorted is an audit: samples come class by class, which a method may exploit
data_dir: null # null: MVSUB_DATA_DIR, else data/ in a checkout, else the user's cache folder
output_dir: outputs/runs
export_splits: false # also write each protocol's splits, masks, pairs and noise as .mat and .npz
published: null # a CSV file of figures from papers, which the tables quote
pdf: false # also compile the tables and figures into report.pdf; it needs pdflatex
time_limit: null # seconds; a fit that takes longer is stopped, and its cell is skipped
memory_limit: null # the same in GB

# All methods run on equal terms: views read by their kind, and one fill of missing views. A method's
# file may name a `preprocess` that suits it better. preprocess=none gives the authors' own input.
task_defaults:
  recognition: { split: half, mask: classes, preprocess: pca, classifier: knn }
  semi_supervised: { split: label_ratio, mask: none, preprocess: by_kind, impute: regression }
  clustering: { split: none, mask: none, preprocess: by_kind, impute: regression }

# A preset's sweeps, and the tables and figures to make of each. See experiment/.
parts: {}

hydra:
  output_subdir: null
  job:
    name: mvsub
    chdir: false
