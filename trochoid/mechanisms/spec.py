"""The parameters of the three rigs. No numpy here: `--help` reads this."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from trochoid.parameters import Design


@dataclass(frozen=True, kw_only=True)
class DoublePendulum(Design):
    """Two arms on ball bearings, on a stand."""

    kind: ClassVar[str] = "double-pendulum"


@dataclass(frozen=True, kw_only=True)
class DiscPendulum(Design):
    """A rod and a disc pinned off its centre, on a stand."""

    kind: ClassVar[str] = "disc-pendulum"


@dataclass(frozen=True, kw_only=True)
class CartPole(Design):
    """A belt-driven cart with a free pole."""

    kind: ClassVar[str] = "cart-pole"
