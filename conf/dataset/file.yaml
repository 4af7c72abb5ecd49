# Your own data: a file or a folder of tables, arrays, R files, single-cell files or images.
# null is worked out from the file; `mvsub inspect PATH` shows how.
_target_: mvsub.load
path: ???
views: null            # the variables, tables or sheets that are views, such as [X1,X2]
labels: null           # the variable, column, sheet or file with the labels; false for none
label_name: null       # the variable or column within a separate file of labels
unlabelled: null       # the label that means unknown; false makes every label a class
label_copies: drop     # columns and views that only recode the labels: drop | keep
samples: null          # the file, sheet or R object that describes the samples; false for none
batch: null            # the column of that table whose batches' differences are removed
ignore: null           # variables, columns, rows, sheets, files or folders to leave out
id_column: null        # the column or vector of sample ids; false matches rows by order
id_prefix: null        # match ids by this many of their first characters
id_pattern: null       # match ids by the part that this regular expression finds
view_column: null      # the column or vector of each sample's view (recognition)
orientation: null      # samples are: rows | columns, or by view, such as {mrna:columns}
presence: null         # the variable that says which views are present; false for none
zero_rows: auto        # an all-zero row is data (keep) or a missing view (missing); auto judges
bad_cells: refuse      # stray NaN or infinite cells: refuse | mean | zero | missing | drop | keep
categorical: null      # onehot encodes the columns of text; or name them, such as [sex,stage]
lookalikes: refuse     # names such as Cat and cat: refuse | merge | keep
kinds: null            # features | counts | graph, such as [graph,counts] or {X1:graph}
allow_kernels: false   # use the rows of kernels as features, if there is nothing else
for_prediction: false  # new samples, as `mvsub predict` reads them: the model decides the rest
encoding: utf-8-sig    # of text files, such as gbk, cp1252 or utf-16
delimiter: null        # comma | semicolon | tab | space | bar
decimal: null          # point | comma
header: null           # whether tables have a row of column names
skip_rows: 0           # rows to skip at the top of each view's table
empty_rows: null       # in tables without ids: skip | missing
features: null         # paired views of images, from [pixels,lbp,hog,gabor,colour,dinov2]
levels: null           # the folders above an image; by default [view,class]
image_size: null       # resize images to [width,height]
colour: false          # keep three channels instead of converting to grey
max_gb: 8.0            # refuse data that would take more memory
