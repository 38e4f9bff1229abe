"""A surface for a view that needs anti-aliasing or fewer pixels, and the copy from it to the screen."""

import moderngl

from .programs import Programs

Rectangle = tuple[int, int, int, int]  # left, bottom, width, height, in real pixels


class Offscreen:
    def __init__(self, context: moderngl.Context, programs: Programs, size: tuple[int, int], samples: int) -> None:
        self._context, self._copy = context, programs.get("screen", "copy")
        self.size, self.samples = size, samples
        self._picture = context.texture(size, 4)
        self._picture.repeat_x = self._picture.repeat_y = False
        self._resolved = context.framebuffer(self._picture)
        color = context.renderbuffer(size, samples=samples) if samples else self._picture
        self.surface = context.framebuffer(color, context.depth_renderbuffer(size, samples=samples))

    def begin(self, viewport: Rectangle) -> None:
        """The viewport may be larger than the surface, which then takes a part of the view."""
        self.surface.use()
        self.surface.viewport, self.surface.scissor = viewport, (0, 0, *self.size)
        self.surface.clear()

    def finish(self) -> None:
        if self.samples:
            self._context.copy_framebuffer(self._resolved, self.surface)

    def present(self, target: moderngl.Framebuffer, area: Rectangle) -> None:
        target.use()
        target.viewport = target.scissor = area
        self._context.enable_only(moderngl.NOTHING)
        smoothing = moderngl.NEAREST if self.size == area[2:] else moderngl.LINEAR
        self._picture.filter = smoothing, smoothing
        self._picture.use(0)
        self._copy.draw_corners(3)
