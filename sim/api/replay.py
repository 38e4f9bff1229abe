"""Finding summaries that were not asked for in advance, by repeating the run. That is exact: runs are deterministic."""

from collections.abc import Collection

from ..base.errors import InputError, SimulationError
from ..project.quantities import VECTORS, Observable
from .live_scene import LiveScene
from .samples import Present
from .span import Needs, RunSpan, Summaries

_MOST_BODIES = 300  # whose like quantity is tallied along the way


def replayed(live: LiveScene, needs: Needs) -> Summaries:
    """The summaries from the start to now. Controllers are not called: their logged edits are made again.

    A script often goes on to ask the same of the other bodies, or more of this one, so those are found as well.
    """
    log, again = live.log, LiveScene(live.log.start, live.engine.built)
    span = RunSpan(again)
    if log.knows_start and not (needs.tallies or needs.events):
        for edit in log.setup():
            again.make(edit)
        span.begin(Needs(_with_related(needs.starts, live)))
        return span.known
    if not log.complete:
        raise InputError(
            "the run has had too many edits to be repeated from its start. "
            "Read the quantity once before the run, and it is kept up to date from there on"
        )
    span.begin(Needs(needs.starts, _with_related(needs.tallies, live), needs.events))
    span.follow()
    for tick, edit in log:
        _step_to(again, tick // 2)
        again.make(edit, by_controller=bool(tick & 1))
    _step_to(again, live.engine.steps)
    span.catch_up()
    ours, theirs = Present(live).body_states(), Present(again).body_states()
    if any(ours[field].tobytes() != theirs[field].tobytes() for field in ("position", "quaternion", "velocity")):
        raise InputError(
            "the run comes out differently when it is repeated, so a contact model must depend on something outside "
            "it. Read the quantity once before the run, and it is kept up to date from there on"
        )
    return span.known


def _step_to(live: LiveScene, steps: int) -> None:
    """A model that fails in `release` does so after its step was taken, and the run may have gone on from there."""
    while (before := live.engine.steps) < steps:
        try:
            live.step(steps - before)
        except SimulationError:
            if live.engine.steps == before:
                return


def _with_related(observables: Collection[Observable], live: LiveScene) -> list[Observable]:
    found = dict.fromkeys(observables)
    moving = [body.name for body in live.project.scene.bodies if not body.fixed]
    for each in observables:
        if each.kind == "body":
            found |= {each._replace(subject=name): None for name in moving if len(moving) <= _MOST_BODIES}
            if each.vector:
                names = VECTORS[each.vector][0]
                found |= {each._replace(name=name): None for name in names}
    return list(found)
