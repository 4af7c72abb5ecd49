"""A method fitted on a user's whole file: fit, save, load and predict."""
