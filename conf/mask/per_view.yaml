# Each view loses its own share of rows, and each sample keeps at least one view.
_target_: mvsub.PerViewMask
rates: ??? # one for each view, as in [0, 0.5]; or by name, as in mask.rates.FOU=0.5
