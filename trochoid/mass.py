"""Mass, centre and inertia of an assembly's links. The one place where mm become SI."""

from __future__ import annotations

from dataclasses import dataclass

from trochoid.geometry.curves import Floats


@dataclass(frozen=True, eq=False)
class Body:
    """In SI, in the assembled frame with every joint at zero."""

    mass: float
    centre: Floats
    inertia: Floats  # 3 × 3, about the centre
