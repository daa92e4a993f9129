"""The same work as a careful user of scikit-learn, NumPy and SciPy would do it."""

import warnings
from functools import cache
from itertools import combinations

import numpy as np
from PIL import Image, ImageOps
from scipy import fft
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Ridge
from sklearn.svm import LinearSVC

from vcbench_vision.color import lab_histogram


def ordered_differences(pairs, y):
    first, second = pairs.index[y != 0].T
    return pairs.items[first] - pairs.items[second], y[y != 0]


def ranker(rows, signs, **settings):
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return LinearSVC(fit_intercept=False, random_state=0, **settings).fit(rows, signs).coef_[0]


def local_predictions(train, rows, signs, queries, k, **settings):
    """`train` holds the ordered pairs, whose differences and signs were made ahead of time."""
    items = train.items
    distances = (queries.items**2).sum(axis=1)[:, None] + (items**2).sum(axis=1) - 2 * queries.items @ items.T
    u, v = np.ascontiguousarray(train.index.T)
    margins = []
    for r, s in queries.index:
        from_r, from_s = distances[r], distances[s]
        nearest = np.argpartition(np.minimum(from_r[u] * from_s[v], from_r[v] * from_s[u]), k)[:k]
        margins.append(ranker(rows[nearest], signs[nearest], **settings) @ (queries.items[r] - queries.items[s]))
    return np.where(np.array(margins) > 0, 1, -1)


def ridges(pairs, y, C):
    z = pairs.items[pairs.index].reshape(len(y), -1)
    fitted = {}
    for one, other in combinations((-1, 0, 1), 2):
        rows = (y == one) | (y == other)
        fitted[one, other] = Ridge(alpha=1 / (2 * C), solver="cholesky", copy_X=False).fit(z[rows], y[rows] == one)
    return fitted


def vote(fitted, pairs):
    votes = np.zeros((len(pairs), 3))
    for (one, other), ridge in fitted.items():
        confidence = ridge.predict(pairs.items[pairs.index].reshape(len(pairs), -1))
        votes[:, one + 1] += confidence
        votes[:, other + 1] += 1 - confidence
    return votes.argmax(axis=1) - 1


@cache
def _filters(size, orientations):
    x, y = np.meshgrid(fft.fftfreq(size), fft.fftfreq(size))
    return [
        np.exp(
            -3.5 * (np.hypot(x, y) * 1.85**scale / 0.3 - 1) ** 2
            - np.pi * count**2 / 32 * np.angle(np.exp(1j * (np.arctan2(y, x) + np.pi * step / count))) ** 2
        )
        for scale, count in enumerate(orientations)
        for step in range(count)
    ]


def gist(path, size=64, orientations=(8, 8, 4)):
    """One FFT for each channel and one inverse for each filter, in double precision, with the filters kept."""
    with Image.open(path) as image:
        pixels = np.asarray(ImageOps.fit(image.convert("RGB"), (size, size), Image.Resampling.BILINEAR))
    channels = np.moveaxis(pixels, 2, 0) - float(pixels.min())
    logs = np.pad(np.log1p(channels * 255 / channels.max()), ((0, 0), (5, 5), (5, 5)), "symmetric")
    cycles = fft.fftfreq(size + 10, 1 / (size + 10))
    low_pass = 0.5 ** ((cycles**2 + cycles[:, None] ** 2) / 16)
    detail = logs - fft.ifft2(fft.fft2(logs) * low_pass).real
    detail /= 0.2 + np.sqrt(np.abs(fft.ifft2(fft.fft2(detail.mean(axis=0) ** 2) * low_pass)))
    pad, parts = size // 8, []
    for channel in detail[:, 5:-5, 5:-5]:
        spectrum = fft.fft2(np.pad(channel, pad, "symmetric"))
        for gain in _filters(len(spectrum), orientations):
            energy = np.abs(fft.ifft2(spectrum * gain))[pad:-pad, pad:-pad]
            parts.append(energy.reshape(4, size // 4, 4, size // 4).mean(axis=(1, 3)).T.ravel())
    return np.concatenate([*parts, lab_histogram(pixels, 10)])
