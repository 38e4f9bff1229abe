"""The force laws that a contact model can hand to the solver."""

import math
from typing import NamedTuple

from ..base.kernel_decorators import kernel
from .contact import ContactState

NOTHING, CONE, PIN = range(3)


class Law(NamedTuple):
    """Made by the functions below."""

    kind: int
    mu: float
    mu_across: float
    restitution: float
    pull: float
    pull_angle: float
    max_shear: float
    static: float
    rolling: float
    spinning: float


@kernel
def no_force() -> Law:
    """The shapes pass through each other."""
    return Law(NOTHING, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)


@kernel
def pin() -> Law:
    """A ball joint at the origin of A's frame, in place of ordinary contact. It acts only while the pair holds."""
    return Law(PIN, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)


@kernel
def friction(
    mu: float,
    restitution: float = 0.0,
    across: float = math.nan,
    pull: float = 0.0,
    static: float = math.nan,
    rolling: float = 0.0,
    spinning: float = 0.0,
) -> Law:
    """Rigid, one-sided contact with Coulomb friction.

    Given `across`, the cone is elliptic: `mu` holds along A's Y axis and `across` at right angles to it.
    `pull` (N) draws the shapes together at the centroid of the area in contact, until they are apart.
    `static` takes the place of `mu` while a point sticks. `rolling` and `spinning` (m), times the normal force, bound
    a torque against turning along the surface and about its normal.
    """
    across = mu if math.isnan(across) else across
    if not (0.0 <= mu < math.inf and 0.0 <= across < math.inf):
        raise ValueError("a coefficient of friction must be a finite number from 0 up")
    if not 0.0 <= restitution <= 1.0:
        raise ValueError("restitution must be from 0 to 1")
    if not math.isfinite(pull):
        raise ValueError("pull must be a finite number")
    static = mu if math.isnan(static) else static
    if not mu <= static < math.inf:
        raise ValueError("static friction must be a finite number, and no less than mu")
    if not (0.0 <= rolling < math.inf and 0.0 <= spinning < math.inf):
        raise ValueError("rolling and spinning friction must be finite lengths from 0 up")
    return Law(CONE, mu, across, restitution, pull, 0.0, 0.0, static, rolling, spinning)


@kernel
def surface_friction(contact: ContactState) -> Law:
    """The law of the two surfaces, as if no rule named the pair."""
    static, rolling, spinning = contact.static_friction, contact.rolling_friction, contact.spinning_friction
    return friction(contact.friction, contact.restitution, math.nan, 0.0, static, rolling, spinning)


@kernel
def shear_adhesion(angle: float, max_shear: float, mu: float, across: float = math.nan) -> Law:
    """Friction, and at each point a fibre that holds A against shear along its +Y.

    The fibre leans `angle` out of the surface, so it bears a pull of up to shear·tan(angle). The pair slides when
    its shear along +Y reaches `max_shear` (N). With mu·tan(angle) of 1 or more, friction alone would keep the fibres
    taut, and the pad could bear any pull.
    """
    if not (0.0 <= angle < math.pi / 2 and mu * math.tan(angle) < 1.0):
        raise ValueError("shear_adhesion needs an angle from 0 to under 90 degrees, with mu * tan(angle) below 1")
    if not max_shear > 0.0:
        raise ValueError("max_shear must be above 0")
    cone = friction(mu, across=across)
    return Law(CONE, cone.mu, cone.mu_across, 0.0, 0.0, angle, max_shear, mu, 0.0, 0.0)
