"""Balance a designed cart-pole with LQR, and report the force and travel that it takes.

Run it as it is for the default rig, or name a design.toml or a chain file with a cart.
"""

import sys

import numpy as np
from scipy.linalg import solve_continuous_are

import trochoid
from trochoid import motion

LEAN_DEG = 5

chain = motion.load_chain(sys.argv[1] if len(sys.argv) > 1 else trochoid.CartPole())
if not chain.cart:
    sys.exit("This rig has no cart to push.")
links = len(chain.links)

# Bryson's rule: weigh each quantity by the most of it that you would put up with.
tolerable = [0.1, *[np.radians(10)] * links, 1.0, *[np.radians(200)] * links]  # m, rad, m/s, rad/s
tolerable_force = 3.0  # N
Q, R = np.diag(np.power(tolerable, -2)), np.array([[tolerable_force**-2]])
A, B = motion.linearize(chain, "upright")
gain = np.linalg.solve(R, B.T @ solve_continuous_are(A, B, Q, R))[0]

# The gain comes from the linear model; the run is of the full, nonlinear one.
upright = np.array([0, *[np.pi] * links, *[0] * (1 + links)])
run = motion.simulate(
    chain,
    angles=[180 - LEAN_DEG] * links,
    seconds=5,
    force=lambda time, state: -gain @ (state - upright),
)

print(f"gain        {gain.round(3)}")
print(f"peak force  {np.abs(run.force_n).max():.3g} N")
print(f"peak speed  {np.abs(run.cart_speed_m_s).max():.3g} m/s")
print(f"travel      {np.ptp(run.cart_position_m) * 1000:.3g} mm")
print(f"final lean  {np.abs(run.angles_deg[-1] - 180).max():.3f}°, from {LEAN_DEG}°")
