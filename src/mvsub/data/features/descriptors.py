"""Classical descriptors of a picture: (height, width, 3) values from 0 to 1, `SIDE` a side."""

from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import fft
from skimage.color import rgb2gray, rgb2hsv
from skimage.feature import hog, local_binary_pattern
from skimage.filters import gabor_kernel
from skimage.util import view_as_blocks

from mvsub.data.features.faces import LBP_BINS

Picture: TypeAlias = NDArray[np.float64]

SIDE = 64

_CELL = SIDE // 4
_WAVELENGTHS = (3, 6, 12)
_DEGREES = range(0, 180, 30)
_MARGIN = SIDE // 2  # wider than half of the largest Gabor kernel
_HSV_BINS = (8, 4, 4)


def grey_pixels(picture: Picture) -> NDArray[Any]:
    return rgb2gray(picture).ravel()


def lbp(picture: Picture) -> NDArray[Any]:
    """The root of each uniform LBP(8, 1) pattern's share, in 4 × 4 cells: 944 values."""
    grey = (65535 * rgb2gray(picture)).round().astype(np.uint16)
    patterns = local_binary_pattern(grey, P=8, R=1, method="nri_uniform").astype(np.intp)
    counts = [np.bincount(cell, minlength=LBP_BINS) for cell in _cells(patterns)]
    return np.sqrt(np.concatenate(counts) / _CELL**2)


def oriented_gradients(picture: Picture) -> NDArray[Any]:
    """HOG with 9 orientations, in blocks of 2 × 2 among 8 × 8 cells: 1764 values."""
    return hog(rgb2gray(picture), pixels_per_cell=(8, 8), cells_per_block=(2, 2))


def gabor(picture: Picture) -> NDArray[Any]:
    """The root of the mean response at 3 scales and 6 angles, in 4 × 4 cells: 288 values."""
    grey = rgb2gray(picture)
    spectrum = fft.fft2(np.pad(grey - grey.mean(), _MARGIN, mode="symmetric"))
    responses = np.abs(fft.ifft2(spectrum * _gabor_bank())[:, _MARGIN:-_MARGIN, _MARGIN:-_MARGIN])
    return np.sqrt(np.concatenate([_cells(response).mean(axis=1) for response in responses]))


def colour_histogram(picture: Picture) -> NDArray[Any]:
    """The root of the pixels' share in 8 hues × 4 saturations × 4 brightnesses: 128 values."""
    counts, _ = np.histogramdd(rgb2hsv(picture).reshape(-1, 3), _HSV_BINS, range=[(0, 1)] * 3)
    return np.sqrt(counts.ravel() / counts.sum())


def _cells(values: NDArray[Any]) -> NDArray[Any]:
    return view_as_blocks(values, (_CELL, _CELL)).reshape(-1, _CELL**2)


@cache
def _gabor_bank() -> NDArray[Any]:
    """The kernels' spectra. Each kernel is centred on the origin, so that it shifts nothing."""
    bank = []
    for wavelength in _WAVELENGTHS:
        for theta in np.deg2rad(_DEGREES):
            kernel = gabor_kernel(frequency=1 / wavelength, theta=theta)
            padded = np.pad(kernel, [(0, SIDE + 2 * _MARGIN - side) for side in kernel.shape])
            bank.append(np.roll(padded, [-(side // 2) for side in kernel.shape], axis=(0, 1)))
    return fft.fft2(bank)
