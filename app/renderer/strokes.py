"""A sketch's lines, arrows and markers, as one instanced draw behind bodies and one in front."""

import moderngl
import numpy as np

from ..overlays.sketch import Sketch
from ..view.camera import Camera
from .programs import Programs


class Strokes:
    def __init__(self, context: moderngl.Context, programs: Programs) -> None:
        self._context, self._program = context, programs.get("stroke", "stroke")
        self._buffer = context.buffer(reserve=1024, dynamic=True)
        content = [(self._buffer, "3f 3f 4f 3f/i", "start", "end", "stroke_color", "stroke_style")]
        self._array = context.vertex_array(self._program.gl, content)

    def draw(self, sketch: Sketch, camera: Camera, sharpness: float) -> None:
        """`sharpness` is the number of real pixels in one of the camera's."""
        self._program.set(projection=camera.matrix, view_size=camera.size, sharpness=sharpness)
        origin = np.zeros(13)
        origin[:3] = origin[3:6] = camera.pivot
        for hidden, batches in sketch.strokes.items():
            if batches:
                data = (np.concatenate(batches) - origin).astype("f4")
                self._buffer.orphan(data.nbytes)
                self._buffer.write(data)
                self._context.enable_only(moderngl.BLEND | (moderngl.DEPTH_TEST if hidden else 0))
                self._array.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=len(data))
