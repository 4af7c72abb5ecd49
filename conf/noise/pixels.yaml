# This share of every image's pixels, training and test, get random values.
_target_: mvsub.PixelNoise
rate: 0.1
values: uniform # or salt_and_pepper
