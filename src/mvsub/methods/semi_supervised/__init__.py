"""Methods that label paired views from a few labelled samples."""
