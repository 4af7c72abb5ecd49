import numpy as np
from skimage.feature import local_binary_pattern
from skimage.filters import gabor

from mvsub.data.features.faces import gabor_magnitudes, lbp_histograms


def random_image(shape):
    return np.random.default_rng(100).integers(256, size=shape, dtype=np.uint8)


def test_lbp_counts_the_patterns_of_each_block():
    image = random_image((72, 70))
    patterns = local_binary_pattern(image, 8, 1, "nri_uniform")
    expected = [
        np.sum(patterns[row : row + 9, column : column + 10] == pattern)
        for row in range(0, 72, 9)
        for column in range(0, 70, 10)
        for pattern in range(59)
    ]
    np.testing.assert_array_equal(lbp_histograms(image), expected)


def test_gabor_equals_direct_filtering():
    image = random_image((90, 75))
    responses = [gabor(image.astype(float), 0.25, theta=k * np.pi / 4) for k in range(4)]
    expected = np.mean([np.hypot(*response) for response in responses], axis=0)
    np.testing.assert_allclose(gabor_magnitudes(image), expected.ravel(), atol=1e-10)
