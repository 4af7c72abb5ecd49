# Each view loses this share of its rows, and each sample keeps at least one view.
_target_: mvsub.CellMask
rate: 0.3
