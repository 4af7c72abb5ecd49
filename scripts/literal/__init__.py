"""Slow, literal transcriptions of the algorithms: test oracles and speed baselines."""
