"""From Hydra's options and a user's overrides to complete configs."""
