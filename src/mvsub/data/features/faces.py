"""LBP and Gabor features of face images, in the sizes that the multi-view papers use."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.signal import fftconvolve
from skimage.feature import local_binary_pattern
from skimage.filters import gabor_kernel
from skimage.transform import resize
from skimage.util import view_as_blocks

LBP_IMAGE_SHAPE = (72, 70)
LBP_BLOCK_SHAPE = (9, 10)
LBP_BINS = 59  # the 58 uniform patterns of 8 neighbours, and one bin for all others
GABOR_IMAGE_SHAPE = (90, 75)
GABOR_WAVELENGTH = 4
GABOR_DEGREES = (0, 45, 90, 135)


def lbp_histograms(image: NDArray[np.uint8]) -> NDArray[Any]:
    """Counts of the uniform LBP(8, 1) patterns in each of 8 × 7 blocks: 3304 values."""
    grey = _resized(image, LBP_IMAGE_SHAPE).round().astype(np.uint8)
    patterns = local_binary_pattern(grey, P=8, R=1, method="nri_uniform").astype(np.intp)
    blocks = view_as_blocks(patterns, LBP_BLOCK_SHAPE).reshape(-1, np.prod(LBP_BLOCK_SHAPE))
    return np.concatenate([np.bincount(block, minlength=LBP_BINS) for block in blocks])


def gabor_magnitudes(image: NDArray[np.uint8]) -> NDArray[Any]:
    """The Gabor response's magnitude at each of 90 × 75 pixels, averaged over orientations."""
    grey = _resized(image, GABOR_IMAGE_SHAPE)
    magnitudes = []
    for theta in np.deg2rad(GABOR_DEGREES):
        # The same as skimage.filters.gabor, whose direct convolution is several times slower.
        kernel = gabor_kernel(frequency=1 / GABOR_WAVELENGTH, theta=theta)
        padded = np.pad(grey, [(side // 2, side // 2) for side in kernel.shape], mode="symmetric")
        magnitudes.append(np.abs(fftconvolve(padded, kernel, mode="valid")))
    return np.mean(magnitudes, axis=0).ravel()


def _resized(image: NDArray[np.uint8], shape: tuple[int, int]) -> NDArray[np.float64]:
    return resize(image, shape, order=1, preserve_range=True)
