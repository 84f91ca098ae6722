"""The OpenSCAD library, called from solidpython2. Run it from the checkout's top folder."""

from pathlib import Path

from solid2 import cylinder
from solid2.core.object_base import OpenSCADObject

# Calling by name keeps clear of import_scad, which is global and writes absolute paths.
pair = OpenSCADObject("gerotor", {"outer_teeth": 5, "pitch_radius": 20, "shaft_diameter": 0})
rotor = OpenSCADObject("gerotor_inner", {"g": pair})
with_stub_axle = rotor + cylinder(d=6, h=18, _fn=64)

target = Path("scad_out/solidpython/rotor.scad")
target.parent.mkdir(parents=True, exist_ok=True)
target.write_text(f"use <../trochoid.scad>\n\n{with_stub_axle.as_scad()}\n")
print(f"wrote {target}")
