"""The approach law  ḋ = −speed · min(1, √(d / easing)),  solved exactly.

Outside the easing distance the gap falls linearly. Inside it √d does, at speed / (2·√easing), so the last stretch
takes 2·easing / speed. Stepping by the time that is left, not by the rate, makes the path the same at any frame rate.
"""

import math

_ARRIVED = 1e-9  # s; a remaining time below this is rounding error from summing frame times


def time_to_close(gap: float, speed: float, easing: float) -> float:
    return (gap + easing if gap >= easing else 2 * math.sqrt(gap * easing)) / speed


def gap_after(seconds: float, gap: float, speed: float, easing: float) -> float:
    left = time_to_close(gap, speed, easing) - seconds
    if left <= _ARRIVED:
        return 0.0
    reach = left * speed
    return min(gap, reach - easing if reach >= 2 * easing else reach**2 / (4 * easing))
