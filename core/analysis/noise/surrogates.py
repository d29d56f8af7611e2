"""Gaussian series with the dependence that a table's series has, but without its strict cycles.

Random phases keep the spectrum, and so the dependence between rows and between columns (Theiler
et al. 1992; Prichard and Theiler 1994). They would keep a strict cycle too, which could then never
beat noise. So its lines in the spectrum are first cut down to the background, which a running
median estimates (Mann and Lees 1996).
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mapperlab.core.base.arrays import Counts, Floats
from mapperlab.core.base.overflow import unit_of

Draw: TypeAlias = Callable[[np.random.Generator], Floats]
Spectra: TypeAlias = NDArray[np.complex128]

# A surrogate is the first half of a series twice as long, since that one ends where it began.
_PADDING = 2
# The Hann taper spreads a line over 4 frequencies. The median takes twice that on either side.
_LINE = 4 * _PADDING
_BAND = 4 * _LINE + 1
# A run has a frequency for each row. With fewer than two bands, it shows no background.
SHORTEST_SPECTRUM = 2 * _BAND


def is_mostly_copied(run_lengths: Counts) -> bool:
    """A short run is drawn from how the runs differ, so one without its like is only copied."""
    longest = int(run_lengths.max())
    return longest < SHORTEST_SPECTRUM and 2 * longest > run_lengths.sum()


def surrogates(values: Floats, run_lengths: Counts) -> Draw:
    """`values` holds unbroken runs of rows, such as one for each subject, end to end."""
    firsts, parts = run_lengths.cumsum() - run_lengths, list[tuple[Counts, Draw]]()
    long_runs = []
    for length in np.unique(run_lengths).tolist():
        places = firsts[run_lengths == length, np.newaxis] + np.arange(length)
        if length < SHORTEST_SPECTRUM:
            # Such a run is drawn whole, with the covariance of all runs over their first rows.
            alike = values[firsts[run_lengths >= length, np.newaxis] + np.arange(length)]
            parts.append((places, partial(_Normal.of(alike).draw, len(places))))
        else:
            long_runs.append((places, *_detrended(values[places])))
    if long_runs:
        trends = _Normal.of(np.concatenate([each for _, each, _ in long_runs]))
        parts += [(at, partial(_long_runs, trends, *_fitted(rest))) for at, _, rest in long_runs]
    return partial(_joined, values.shape, parts)


class _Normal(NamedTuple):
    """The Gaussian with the mean and the covariance of some arrays of one shape."""

    mean: Floats
    root: Floats

    @classmethod
    def of(cls, arrays: Floats) -> Self:
        mean = arrays.mean(axis=0)
        centred = (arrays - mean).reshape(len(arrays), -1)
        return cls(mean, np.linalg.qr(centred, mode="r") / np.sqrt(max(len(arrays) - 1, 1)))

    def draw(self, count: int, rng: np.random.Generator) -> Floats:
        offsets = rng.standard_normal((count, len(self.root))) @ self.root
        return np.asarray(self.mean + offsets.reshape(count, *self.mean.shape))


def _joined(
    shape: tuple[int, ...], parts: list[tuple[Counts, Draw]], rng: np.random.Generator
) -> Floats:
    values = np.empty(shape)
    for places, draw in parts:
        values[places] = draw(rng)
    return values


def _straight_lines(length: int) -> Floats:
    """A constant and a ramp as columns. They are orthogonal, and have a mean square of 1."""
    ramp = np.linspace(-1, 1, length)
    return np.column_stack([np.ones(length), ramp / ramp.std()])


def _detrended(runs: Floats) -> tuple[Floats, Floats]:
    """The mean and slope of (run, row, column) values, and what is left without them."""
    basis = _straight_lines(runs.shape[1])
    trends = basis.T @ runs / len(basis)
    return trends, runs - basis @ trends


def _fitted(runs: Floats) -> tuple[Spectra, Floats, int]:
    """The spectra, the standard deviations and the length of runs that have no trend."""
    from scipy.fft import next_fast_len, rfft

    unit, length = unit_of(runs), runs.shape[1]
    runs = runs / unit
    # Without a taper, the jump from the last row to the first would make the surrogates rough.
    tapered = runs * np.hanning(length)[:, np.newaxis]
    spectra = rfft(tapered, _PADDING * next_fast_len(length, real=True), axis=1)
    return _without_lines(spectra), unit * runs.std(axis=1, keepdims=True), length


def _without_lines(spectra: Spectra) -> Spectra:
    """Chance puts about one of n frequencies above log2(n) times the median. None may pass that.

    Beyond the ends the power counts as infinite, so that a slow drift is not taken for a line.
    """
    from scipy.ndimage import median_filter

    power = np.abs(spectra) ** 2
    medians = np.apply_along_axis(median_filter, 1, power, _BAND, mode="constant", cval=np.inf)
    most = np.log2(spectra.shape[1]) * medians
    kept = np.divide(most, power, out=np.ones_like(power), where=power > most)
    return np.asarray(spectra * np.sqrt(kept))


def _long_runs(
    trends: _Normal, spectra: Spectra, spreads: Floats, length: int, rng: np.random.Generator
) -> Floats:
    """The columns of a run share their random phases. Its trend is like those of the others."""
    from scipy.fft import irfft

    turns = np.exp(2j * np.pi * rng.random((*spectra.shape[:2], 1)))
    _, runs = _detrended(irfft(spectra * turns, axis=1)[:, :length])
    drawn = runs.std(axis=1, keepdims=True)
    runs *= spreads / np.where(drawn > 0, drawn, 1)
    return np.asarray(runs + _straight_lines(length) @ trends.draw(len(runs), rng))
