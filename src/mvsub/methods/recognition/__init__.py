"""Methods that learn a projection from labelled samples of unpaired views."""
