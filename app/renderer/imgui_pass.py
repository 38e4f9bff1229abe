"""Draws ImGui's triangles with moderngl, and keeps the textures that ImGui asks for."""

import ctypes
import itertools
import weakref

import moderngl
from imgui_bundle import imgui

from .programs import Programs


class Picture:
    """RGBA pixels that a panel can draw through `reference`, for as long as it keeps this object."""

    known: "weakref.WeakValueDictionary[int, Picture]" = weakref.WeakValueDictionary()
    _ids = itertools.count(1 << 30)  # far above any GL name

    def __init__(self, size: tuple[int, int], pixels: bytes) -> None:
        self.size, self.pixels, number = size, pixels, next(self._ids)
        self.known[number], self.reference = self, imgui.ImTextureRef(number)


class ImGuiPass:
    def __init__(self, context: moderngl.Context, programs: Programs) -> None:
        self._context, self._program = context, programs.get("imgui", "imgui")
        self._vertices, self._indices = (context.buffer(reserve=1024, dynamic=True) for _ in range(2))
        content = [(self._vertices, "2f 2f 4f1", "corner", "corner_uv", "corner_color")]
        self._array = context.vertex_array(self._program.gl, content, self._indices, imgui.INDEX_SIZE)
        self.textures: dict[int, moderngl.Texture] = {}  # by ImGui's texture id, which is the GL name
        self._borrowed: dict[int, moderngl.Texture] = {}
        imgui.get_io().backend_flags |= imgui.BackendFlags_.renderer_has_textures.value
        platform = imgui.get_platform_io()
        platform.renderer_texture_max_width = platform.renderer_texture_max_height = context.info["GL_MAX_TEXTURE_SIZE"]

    def draw(self, data: imgui.ImDrawData, target: moderngl.Framebuffer, size: tuple[int, int]) -> None:
        for request in imgui.get_platform_io().textures:
            self._serve(request)
        target.use()
        target.viewport = 0, 0, *size
        self._context.enable_only(moderngl.BLEND)
        self._program.set(display_size=(data.display_size.x, data.display_size.y))
        scale = size[1] / data.display_size.y
        for commands in data.cmd_lists:
            _upload(self._vertices, commands.vtx_buffer.data_address(), commands.vtx_buffer.size() * imgui.VERTEX_SIZE)
            _upload(self._indices, commands.idx_buffer.data_address(), commands.idx_buffer.size() * imgui.INDEX_SIZE)
            for command in commands.cmd_buffer:
                clip = command.clip_rect
                left, top, right, bottom = (round(edge * scale) for edge in (clip.x, clip.y, clip.z, clip.w))
                if command.elem_count and right > left and bottom > top:
                    target.scissor = left, size[1] - bottom, right - left, bottom - top
                    self._texture(command.get_tex_id()).use(0)
                    self._array.render(moderngl.TRIANGLES, vertices=command.elem_count, first=command.idx_offset)
        target.scissor = 0, 0, *size

    def _texture(self, number: int) -> moderngl.Texture:
        if number not in self.textures:
            if (picture := Picture.known.get(number)) is None:
                return self._borrow(number)
            self.textures[number] = texture = self._context.texture(picture.size, 4, picture.pixels)
            texture.repeat_x = texture.repeat_y = False
        return self.textures[number]

    def _borrow(self, name: int) -> moderngl.Texture:
        """A texture that a library has made, such as an icon of the file chooser. Only its maker may delete it."""
        if name not in self._borrowed:
            self._borrowed[name] = self._context.external_texture(name, (1, 1), 4, 0, "f1")
        return self._borrowed[name]

    def _serve(self, request: imgui.ImTextureData) -> None:
        status = imgui.ImTextureStatus
        if request.status == status.want_create:
            texture = self._context.texture((request.width, request.height), 4, request.get_pixels_array())
            texture.repeat_x = texture.repeat_y = False
            self.textures[texture.glo] = texture
            request.set_tex_id(texture.glo)
            request.set_status(status.ok)
        elif request.status == status.want_updates:
            self.textures[request.tex_id].write(request.get_pixels_array())
            request.set_status(status.ok)
        elif request.status == status.want_destroy:
            self.textures.pop(request.tex_id, None)
            request.set_tex_id(0)
            request.set_status(status.destroyed)


def _upload(buffer: moderngl.Buffer, address: int, length: int) -> None:
    if length:
        buffer.orphan(length)
        buffer.write((ctypes.c_char * length).from_address(address))
