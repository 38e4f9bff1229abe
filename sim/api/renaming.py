"""Renaming something in the middle of a run, which then goes on as if it had always had the new name."""

from collections.abc import Callable

from ..project.project import Project
from .edits import SetProject
from .live_scene import LiveScene
from .run_log import RunLog


def can_go_on(live: LiveScene, after: Project) -> bool:
    """Not if a timeline has recorded the old names, or if the name is the seed of scattered copies."""
    pairs = zip(live.project.scene.bodies, after.scene.bodies, strict=True)
    return not live.listeners and all((a.position, a.quaternion) == (b.position, b.quaternion) for a, b in pairs)


def rename_run(live: LiveScene, after: Project, renamed: Callable[[Project], Project]) -> None:
    """`renamed` makes the same change to each earlier project of the run, so that the run can still be repeated."""
    live.catch_up()
    log = RunLog(renamed(live.log.start))
    for tick, edit in live.log:
        log.append(tick, SetProject(renamed(edit.project)) if isinstance(edit, SetProject) else edit)
    log.complete, log.knows_start = log.complete and live.log.complete, log.knows_start and live.log.knows_start
    log.controlled = live.log.controlled
    names = {old.name: new.name for old, new in zip(live.project.scene.bodies, after.scene.bodies, strict=True)}
    chunks, recent = live.events.mark()
    chunks = tuple(tuple(e._replace(a=names[e.a], b=names[e.b]) for e in chunk) for chunk in (*chunks, recent))
    live.load(after, live.engine.capture())
    live.events.go_to((chunks[:-1], chunks[-1]))
    live.log = log
