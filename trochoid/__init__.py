"""Gerotor pumps and pendulum rigs, as checked files for OpenSCAD, printers and CAD.

The names in `__all__` are the public API. Every submodule is private but `trochoid.motion`.
"""

import importlib
from typing import TYPE_CHECKING

from trochoid.design_file import load
from trochoid.findings import DesignError, Finding
from trochoid.mechanisms.spec import CartPole, DiscPendulum, DoublePendulum
from trochoid.pump.spec import Coupons, Gerotor, Pump
from trochoid.result import Result
from trochoid.version import __version__

if TYPE_CHECKING:
    from trochoid.building import build, check
    from trochoid.conversions import to_shapely, to_solid2, to_trimesh
    from trochoid.curves import epicycloid, epitrochoid, hypocycloid, hypotrochoid
    from trochoid.file_checks import check_file
    from trochoid.pump.performance import chamber_area, flow_rate

__all__ = [
    "CartPole",
    "Coupons",
    "DesignError",
    "DiscPendulum",
    "DoublePendulum",
    "Finding",
    "Gerotor",
    "Pump",
    "Result",
    "__version__",
    "build",
    "chamber_area",
    "check",
    "check_file",
    "epicycloid",
    "epitrochoid",
    "flow_rate",
    "hypocycloid",
    "hypotrochoid",
    "load",
    "to_shapely",
    "to_solid2",
    "to_trimesh",
]

# These need numpy, so they load on first use and `trochoid --help` stays quick.
_LAZY = {
    "building": ("build", "check"),
    "conversions": ("to_shapely", "to_solid2", "to_trimesh"),
    "curves": ("epicycloid", "epitrochoid", "hypocycloid", "hypotrochoid"),
    "file_checks": ("check_file",),
    "pump.performance": ("chamber_area", "flow_rate"),
}


def __getattr__(name: str) -> object:
    for module, names in _LAZY.items():
        if name in names:
            return getattr(importlib.import_module(f"trochoid.{module}"), name)
    raise AttributeError(f"module 'trochoid' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
