"""Standard parts that can be bought, as records. Lengths are in mm."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Bearing:
    """A deep-groove ball bearing (ISO 15)."""

    name: str
    bore: float
    diameter: float
    width: float
    grams: float

    @property
    def description(self) -> str:
        return f"{self.name} ball bearing, {self.bore:g} × {self.diameter:g} × {self.width:g} mm"


BEARINGS = {
    bearing.name: bearing
    for bearing in (
        Bearing("623", 3, 10, 4, 1.6),
        Bearing("624", 4, 13, 5, 3.1),
        Bearing("625", 5, 16, 5, 5),
        Bearing("626", 6, 19, 6, 8.4),
        Bearing("608", 8, 22, 7, 12),
        Bearing("6000", 10, 26, 8, 19),
        Bearing("6001", 12, 28, 8, 22),
        Bearing("6002", 15, 32, 9, 30),
        Bearing("6003", 17, 35, 10, 39),
        Bearing("6004", 20, 42, 12, 69),
    )
}


@dataclass(frozen=True)
class Screw:
    """A socket cap screw (ISO 4762) with its hole (ISO 273), nut (ISO 4032), washer (ISO 7089)."""

    diameter: float
    hole: float
    head_diameter: float
    nut_flats: float
    nut_height: float
    washer_diameter: float
    washer_height: float
    longest: float

    @property
    def name(self) -> str:
        return f"M{self.diameter:g}"

    @property
    def head_height(self) -> float:
        return self.diameter

    def length_for(self, least: float) -> float | None:
        """The shortest stock length that is long enough."""
        return next((float(n) for n in _SCREW_LENGTHS if least <= n <= self.longest), None)


SCREWS = {
    screw.name.lower(): screw
    for screw in (
        Screw(3, 3.4, 5.5, 5.5, 2.4, 7, 0.5, longest=60),
        Screw(4, 4.5, 7, 7, 3.2, 9, 0.8, longest=80),
        Screw(5, 5.5, 8.5, 8, 4.7, 10, 1, longest=100),
        Screw(6, 6.6, 10, 10, 5.2, 12, 1.6, longest=120),
        Screw(8, 9, 13, 13, 6.8, 16, 1.6, longest=160),
    )
}
_SCREW_LENGTHS = (6, 8, 10, 12, 16, *range(20, 70, 5), *range(70, 170, 10))

# Parallel keys (DIN 6885): the largest shaft, the key's width, and the keyway's depth in the hub.
_KEYS = (
    (8, 2, 1.0),
    (10, 3, 1.4),
    (12, 4, 1.8),
    (17, 5, 2.3),
    (22, 6, 2.8),
    (30, 8, 3.3),
    (38, 10, 3.3),
    (44, 12, 3.3),
    (50, 14, 3.8),
    (58, 16, 4.3),
    (65, 18, 4.4),
    (75, 20, 4.9),
    (85, 22, 5.4),
    (95, 25, 5.4),
    (110, 28, 6.4),
)


def keyway(shaft_diameter: float) -> tuple[float, float]:
    """Width and depth of the keyway in a hub. Shafts under 6 mm get the smallest key."""
    return next((width, depth) for largest, width, depth in _KEYS if shaft_diameter <= largest)


# Radial lip seals by shaft: outside diameter and width. Each passes through the seat of the
# bearing for the same shaft.
LIP_SEALS = {
    4: (12, 6),
    5: (15, 6),
    6: (16, 7),
    8: (16, 7),
    10: (22, 7),
    12: (24, 7),
    15: (26, 7),
    17: (30, 7),
    20: (35, 7),
}

# Parallel pins (ISO 2338).
DOWEL_LENGTHS = (*range(8, 34, 2), *range(35, 105, 5), 120, 140)


@dataclass(frozen=True)
class ORing:
    """An AS568 size, which is ISO 3601-1 class A."""

    dash: int
    inside: float
    cord: float


# First dash number, how many, first inside diameter and its step, and the cord, in inches.
_O_RING_RUNS = (
    (12, 17, 0.364, 1 / 16, 0.070),
    (29, 13, 1.489, 1 / 8, 0.070),
    (42, 9, 3.239, 1 / 4, 0.070),
    (161, 18, 5.487, 1 / 4, 0.103),
)
O_RINGS = tuple(
    ORing(dash + i, round(25.4 * (inside + i * step), 2), round(25.4 * cord, 2))
    for dash, count, inside, step, cord in _O_RING_RUNS
    for i in range(count)
)
