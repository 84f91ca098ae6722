"""What the rigs buy, each as the room it takes up and its weight. All stand on z = 0."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache

from trochoid.assembly import Bought
from trochoid.geometry.shapes import Circle, Rectangle, Shape, cylinder, hexagon, polygon, union
from trochoid.hardware import Bearing, Screw

STEEL, ALUMINIUM = 7.85e-3, 2.7e-3  # g/mm³
DARK, BRIGHT = "#3c4043", "#c9cdd2"
MAST_WIDTH = 20.0
SLOT_LIP = 1.8  # from the mast's face to a T-nut in its slot
_PITCH_DIAMETER = 0.9  # of a coarse thread, as a share of its size


class RunningItem(Bought):
    """Something with a joint inside it, so that two links are meant to touch it."""


@dataclass(frozen=True, eq=False, kw_only=True)
class BearingItem(RunningItem):
    """A bearing, on the link that holds its outside. The checks find it by this type."""

    size: Bearing
    rolls: bool = True  # False for one that slides along a rod


def ring(outside: float, inside: float) -> Shape:
    return Circle(outside / 2) - Circle(inside / 2)


def circle_area(diameter: float) -> float:
    return math.pi * diameter**2 / 4


def ball_bearing(size: Bearing) -> BearingItem:
    return BearingItem(
        f"bearing_{size.name}",
        f"{size.name} ball bearing, {size.bore:g} × {size.diameter:g} × {size.width:g} mm",
        ring(size.diameter, size.bore).extruded(size.width),
        size.grams,
        BRIGHT,
        "Metal shields (ZZ) drag less than rubber seals.",
        size=size,
    )


@cache
def screw(size: Screw, length: float) -> Bought:
    """Its head is below z = 0."""
    head = cylinder(size.head_diameter, -size.head_height, 0)
    socket = hexagon(0.8 * size.diameter).extruded(size.head_height, -1.45 * size.head_height)
    head_area = circle_area(size.head_diameter) - 0.55 * _hexagon_area(0.8 * size.diameter)
    return Bought(
        f"screw_{size.name.lower()}x{length:g}",
        f"{size.name} × {length:g} socket cap screw, ISO 4762",
        head - socket + cylinder(size.diameter, -0.1, length),
        STEEL * (head_area * size.head_height + _thread_area(size) * length),
        DARK,
    )


@cache
def nut(size: Screw) -> Bought:
    return Bought(
        f"nut_{size.name.lower()}",
        f"{size.name} hexagon nut, ISO 4032",
        (hexagon(size.nut_flats) - Circle(size.diameter / 2)).extruded(size.nut_height),
        STEEL * (_hexagon_area(size.nut_flats) - _thread_area(size)) * size.nut_height,
    )


@cache
def washer(size: Screw) -> Bought:
    bore = 1.06 * size.diameter
    return Bought(
        f"washer_{size.name.lower()}",
        f"{size.name} washer, ISO 7089",
        ring(size.washer_diameter, bore).extruded(size.washer_height),
        STEEL * (circle_area(size.washer_diameter) - circle_area(bore)) * size.washer_height,
    )


@cache
def t_nut(size: Screw) -> Bought:
    return Bought(
        f"t_nut_{size.name.lower()}",
        f"{size.name} T-nut for a 6 mm slot",
        (Rectangle(9, 9) - Circle(size.diameter / 2)).extruded(3.2),
        2.0,
    )


def mast(length: float) -> Bought:
    face, lip = MAST_WIDTH / 2, MAST_WIDTH / 2 - SLOT_LIP
    half = [(face + 1, 3.1), (lip, 3.1), (lip, 4.6), (4.9, 4.6), (4, 3)]
    slot = polygon(*half, *((x, -y) for x, y in reversed(half)))
    slots = union(slot.turned(z=angle) for angle in (0, 90, 180, 270))
    return Bought(
        "mast",
        f"20 × 20 aluminium extrusion with 6 mm slots, {length:g} mm long",
        (Rectangle(MAST_WIDTH, MAST_WIDTH) - slots).extruded(length),
        0.48 * length,
        BRIGHT,
    )


def _hexagon_area(across_flats: float) -> float:
    return math.sqrt(3) / 2 * across_flats**2


def _thread_area(size: Screw) -> float:
    return circle_area(_PITCH_DIAMETER * size.diameter)
