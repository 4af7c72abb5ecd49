"""Tensors of V n×n matrices, kept as their Fourier transforms along the rows' index.

The transform is made real and orthogonal, so products and norms can be taken in it directly. A
matrix with n rows becomes one with 2f rows: the real and then the imaginary parts at the
f = ⌊n/2⌋ + 1 frequencies that determine the others.
"""

import numpy as np
from scipy import fft
from sklearn.utils import gen_batches

from mvsub.numerics.arrays import Array

# Frequencies that are thresholded at once, so that they stay in the cache.
_FREQUENCIES = 16


def _gains(n: int) -> Array:
    """The factor from the plain FFT to ours. Most frequencies stand for their conjugates too."""
    return np.sqrt(np.where(2 * np.arange(n // 2 + 1) % n == 0, 1, 2) / n)


def to_spectrum(A: Array) -> Array:
    """The transform of each column of A."""
    spectrum = fft.rfft(A, axis=0) * _gains(len(A))[:, None]
    return np.vstack([spectrum.real, spectrum.imag])


def from_spectrum(S: Array, n: int) -> Array:
    """The matrix of n rows whose transform is S."""
    real, imaginary = S.reshape(2, len(S) // 2, -1) / _gains(n).astype(S.dtype)[:, None]
    return fft.irfft(real + 1j * imaginary, n, axis=0)


def threshold_slices(T: Array, t: float) -> None:
    """In place, lower by t the singular values of each frequency's V×n slice of the plain FFT.

    T has the shape (V, 2f, n). Each slice is multiplied by a function of its V×V Gram matrix.
    """
    V, _, n = T.shape
    slices = T.reshape(2 * V, -1, n).transpose(1, 0, 2)
    times_i = np.kron(np.eye(V), [[0, -1], [1, 0]])
    limits = t * _gains(n)[:, None]
    for batch in gen_batches(len(slices), _FREQUENCIES):
        block = slices[batch]
        gram = block @ block.mT
        squares, Q = np.linalg.eigh(gram + times_i @ gram @ times_i.T)
        kept = 1 - limits[batch] / np.sqrt(np.maximum(squares, limits[batch] ** 2))
        block[...] = ((Q * kept[:, None]) @ Q.mT).astype(T.dtype) @ block
