"""The protocol: splits, masks, noise, preprocessing, scores and the three tasks."""
