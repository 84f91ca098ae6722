// A housing of your own round the library's rotors, with the ports through its floor.
use <../scad_out/trochoid.scad>

g = gerotor(profile = "circular", outer_teeth = 7, outer_diameter = 40, height = 8);
floor = 4;
rim_gap = 0.25;
side = gerotor_outer_diameter(g) + 10;
$fn = 96;

difference() {
    translate([-side / 2, -side / 2, -floor]) cube([side, side, floor + gerotor_height(g)]);
    cylinder(d = gerotor_outer_diameter(g) + 2 * rim_gap, h = gerotor_height(g) + 1);
    translate([0, 0, -floor - 1]) linear_extrude(floor + 2, convexity = 4) {
        gerotor_ports_2d(g);
        translate([gerotor_eccentricity(g), 0]) circle(d = gerotor_shaft_diameter(g) + 0.4);
    }
}

%gerotor_pair(g, 0);
