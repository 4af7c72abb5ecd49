# No imputation: only methods that take missing views can run on them.
{}
