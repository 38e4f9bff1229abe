"""A part's own equation of motion on two plates, integrated by scipy to about 1e-10. The stepper has no share in it."""

import math
from typing import Any, NamedTuple

from ..base.errors import InputError
from ..scene.description import Shaker, Vibration

_ACCURACY: Any = {"method": "DOP853", "rtol": 1e-11, "atol": 1e-14}


class Rocking(NamedTuple):
    """A part that slides without tipping on a rocking plate, at `s` along it. With θ = alpha·sin(omega·t):

    N = g·cos θ + θ̈·s + 2·θ̇·ṡ − θ̇²·d
    s̈ = −g·sin θ + θ̈·d + θ̇²·s − μ·N·sign(ṡ), and it sticks while friction suffices
    """

    motion: Shaker
    height: float  # of the part's centre of mass above the plate's origin; d is this plus yOffset
    friction: float
    gravity: float

    def forces(self, time: float, s: float, speed: float) -> tuple[float, float]:
        """For each kilogram: along the plate without friction, and N."""
        alpha, omega, d = self.motion.alpha, self.motion.omega, self.motion.y_offset + self.height
        theta, rate = alpha * math.sin(omega * time), alpha * omega * math.cos(omega * time)
        turning = -(omega**2) * theta
        along = -self.gravity * math.sin(theta) + turning * d + rate**2 * s
        return along, self.gravity * math.cos(theta) + turning * s + 2 * rate * speed - rate**2 * d

    def place_after(self, seconds: float, s: float) -> float:
        """From rest at `s`. Each stretch of sliding or sticking is smooth, and is integrated up to its end."""
        from scipy.integrate import solve_ivp

        rate, d = self.motion.alpha * self.motion.omega, self.motion.y_offset + self.height
        if rate * s < 0:
            raise InputError("the plate starts by dropping away from the part; put the part on its other side")
        speed = math.copysign(max(0.0, abs(rate * d) - self.friction * rate * s), rate * d)  # the plate strikes it
        time, cycle = 0.0, math.tau / self.motion.omega
        sense = math.copysign(1, speed) if speed else 0.0  # 0 while it sticks

        def slope(time: float, state: Any) -> tuple[float, float]:
            along, normal = self.forces(time, *state)
            return (state[1], along - sense * self.friction * normal) if sense else (0.0, 0.0)

        def lasts(time: float, state: Any) -> float:
            along, normal = self.forces(time, *state)
            return sense * state[1] + 1e-15 if sense else self.friction * normal - abs(along) + 1e-12

        def stays_down(time: float, state: Any) -> float:
            return self.forces(time, *state)[1]

        for event in (lasts, stays_down):
            event.__dict__.update(terminal=True, direction=-1)
        while time < seconds:
            events = lasts, stays_down
            run = solve_ivp(slope, (time, seconds), (s, speed), events=events, max_step=cycle / 40, **_ACCURACY)
            if len(run.t_events[1]):
                raise InputError("the part leaves the plate, where its equation does not hold; lower alpha or omega")
            time, s, speed = float(run.t[-1]), float(run.y[0, -1]), 0.0
            along, normal = self.forces(time, s, 0.0)
            sense = math.copysign(1, along) if not sense or abs(along) > self.friction * normal else 0.0
        return s


def orbiting_part(motion: Vibration, friction: float, gravity: float, seconds: float) -> tuple[float, float]:
    """How far a part moves over a level plate that does not turn, and whose orbit is too quick for it ever to stick.

    It starts at rest in the world. With the plate at p, its velocity v over the plate obeys
    v̇ = −p̈ − μ·(g + p̈z)·v/|v|.
    """
    from scipy.integrate import solve_ivp

    waves = [(wave.amplitude, math.tau * wave.frequency, wave.phase) for wave in motion.waves[:3]]

    def slope(time: float, state: Any) -> tuple[float, ...]:
        x, y, z = (-size * omega**2 * math.sin(omega * time + phase) for size, omega, phase in waves)
        drag = friction * (gravity + z) / math.hypot(state[2], state[3])
        return state[2], state[3], -x - drag * state[2], -y - drag * state[3]

    start = 0.0, 0.0, *(-size * omega * math.cos(phase) for size, omega, phase in waves[:2])
    x, y, _, _ = solve_ivp(slope, (0, seconds), start, **_ACCURACY).y[:, -1].tolist()
    return x, y
