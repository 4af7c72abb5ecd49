"""Composing the options of the config folders with Hydra."""
