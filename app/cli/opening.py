"""`pcmlab [SCENE]`"""

from ...sim.scene.concave.cutting import cutting_in_background
from .. import show
from . import lesson
from .options import SceneOptions, takes_scene


@takes_scene(default="climber")
def command(options: SceneOptions) -> None:
    """Open the window. The word `open` may be left out."""
    from ..lessons.bundled import is_lesson

    if is_lesson(options.scene):
        lesson.play(options)
    else:
        with cutting_in_background():  # the window opens at once, and shows the progress
            show(options.load())
