"""Exact plane curves. Points are complex numbers, and `at` runs along a curve from 0 to 1."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Points = NDArray[np.complex128]


def as_xy(points: Points) -> Floats:
    return np.stack([points.real, points.imag], axis=-1)


@dataclass(frozen=True)
class Line:
    start: complex
    end: complex

    def at(self, share: Floats) -> Points:
        return np.asarray(self.start + (self.end - self.start) * share, dtype=complex)


@dataclass(frozen=True)
class Arc:
    """Part of a circle, from one angle to another, in radians."""

    centre: complex
    radius: float
    start: float
    end: float

    def at(self, share: Floats) -> Points:
        return self.centre + self.radius * np.exp(1j * _between(self.start, self.end, share))


@dataclass(frozen=True)
class Trochoid:
    """`radius·exp(it) + arm·exp(i·rate·t)` for t from 0 to `end`, moved `inset` to its left."""

    radius: float
    arm: float
    rate: float
    end: float
    inset: float = 0.0

    def at(self, share: Floats) -> Points:
        carrier = self.radius * np.exp(1j * self.end * share)
        arm = self.arm * np.exp(1j * self.rate * self.end * share)
        if not self.inset:
            return carrier + arm
        normal = carrier + self.rate * arm
        return carrier + arm - self.inset * normal / np.abs(normal)


@dataclass(frozen=True)
class CycloidArc:
    """Part of one arch of an epicycloid (`rolling` > 0) or hypocycloid (`rolling` < 0).

    `start` and `end` are half the rolling circle's turn: the arch has cusps at 0 and π.
    In that angle the normal is defined even at a cusp, so `inset` is exact there too.
    """

    pitch_radius: float
    rolling: float
    start: float
    end: float
    turn: float = 0.0
    inset: float = 0.0

    def at(self, share: Floats) -> Points:
        roll = _between(self.start, self.end, share)
        side = np.sign(self.rolling)
        heading = self.turn + roll * (2 * abs(self.rolling) / self.pitch_radius + side)
        support = (self.pitch_radius + 2 * self.rolling) * np.sin(roll) - self.inset
        return np.exp(1j * heading) * (self.pitch_radius * np.cos(roll) - 1j * side * support)


Curve = Line | Arc | Trochoid | CycloidArc


def _between(start: float, end: float, share: Floats) -> Floats:
    return start + (end - start) * share
