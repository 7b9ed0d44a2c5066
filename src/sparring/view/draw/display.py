"""A window, or a picture in memory: a world under a lens, and a flat layer over it."""

import os
import sys
from pathlib import Path

from panda3d import core as p3d
from PIL import Image

from sparring.support.errors import SparringError

WIDTH, HEIGHT = 1280, 720
"""The flat layer's units, whatever the window's size."""
FIELD_OF_VIEW = 45
_SETTINGS = """
notify-level fatal
default-directnotify-level fatal
notify-level-glgsg fatal
notify-level-x11display fatal
notify-level-device fatal
print-pipe-types false
load-display pandagl
aux-display p3tinydisplay
textures-power-2 up
"""


class Display:
    def __init__(self, offscreen: tuple[int, int] | None = None) -> None:
        p3d.load_prc_file_data("sparring", _SETTINGS)
        self._engine = p3d.GraphicsEngine.get_global_ptr()
        self.output = self._open_buffer(offscreen) if offscreen else self._open_window()
        self.output.set_clear_color_active(True)
        self.output.set_clear_color((0, 0, 0, 1))
        self.world, self.flat = p3d.NodePath("world"), p3d.NodePath("flat")
        self.world.set_attrib(p3d.RescaleNormalAttrib.make(p3d.RescaleNormalAttrib.M_normalize))
        self.world.set_antialias(p3d.AntialiasAttrib.M_multisample)
        if self.output.get_pipe().get_interface_name() == "TinyPanda":
            # It multiplies by a corner's colour after lighting it, which would square the colour.
            white = p3d.Material()
            white.ambient = white.diffuse = (1, 1, 1, 1)
            self.world.set_material(white)
        self.flat.set_depth_test(False)
        self.flat.set_depth_write(False)
        self.flat.set_two_sided(True)
        self.flat.set_transparency(True)
        lens, flat_lens = p3d.PerspectiveLens(), p3d.OrthographicLens()
        lens.set_aspect_ratio(WIDTH / HEIGHT)
        lens.set_fov(FIELD_OF_VIEW)
        lens.set_near_far(1, 150)
        flat_lens.set_film_size(WIDTH, HEIGHT)
        flat_lens.set_film_offset(WIDTH / 2, -HEIGHT / 2)
        flat_lens.set_near_far(-10, 10)
        self.camera = self.world.attach_new_node(p3d.Camera("", lens))
        self._regions = []
        for sort, camera in enumerate(
            (self.camera, self.flat.attach_new_node(p3d.Camera("", flat_lens)))
        ):
            region = self.output.make_display_region()
            region.sort, region.camera = sort, camera
            self._regions.append(region)

    @property
    def is_open(self) -> bool:
        return not self.output.is_closed()

    def render(self) -> None:
        shape = max(self.output.get_x_size(), 1) / max(self.output.get_y_size(), 1) * HEIGHT / WIDTH
        across, up = min(1 / shape, 1) / 2, min(shape, 1) / 2
        for region in self._regions:  # black bars keep the picture's shape
            region.set_dimensions(0.5 - across, 0.5 + across, 0.5 - up, 0.5 + up)
        self._engine.render_frame()
        # Without Panda3D's own task loop, nothing else empties these.
        p3d.TransformState.garbage_collect()
        p3d.RenderState.garbage_collect()
        p3d.EventQueue.get_global_event_queue().clear()

    def picture(self) -> Image.Image:
        """What was last rendered."""
        shot = self.output.get_screenshot()
        size, pixels = (shot.get_x_size(), shot.get_y_size()), bytes(shot.get_ram_image_as("RGB"))
        return Image.frombytes("RGB", size, pixels).transpose(Image.Transpose.FLIP_TOP_BOTTOM)

    def set_full_screen(self, wanted: bool) -> None:
        pipe = self.output.get_pipe()
        whole = pipe.get_display_width(), pipe.get_display_height()
        size = whole if wanted and all(whole) else (WIDTH, HEIGHT)
        self.output.request_properties(p3d.WindowProperties(fullscreen=wanted, size=size))

    def close(self) -> None:
        self._engine.remove_window(self.output)

    def _open_window(self) -> p3d.GraphicsWindow:
        wishes = p3d.WindowProperties(title="Alpha Fighter", size=(WIDTH, HEIGHT))
        # Panda3D would try the first X display, which over SSH is someone else's screen.
        has_screen = sys.platform in ("win32", "darwin") or bool(os.environ.get("DISPLAY"))
        for module in ("pandagl", "p3tinydisplay") * has_screen:  # the second needs no driver
            pipe = p3d.GraphicsPipeSelection.get_global_ptr().make_module_pipe(module)
            if pipe and pipe.is_valid():
                window = self._open(pipe, wishes, p3d.GraphicsPipe.BF_require_window)
                if window:
                    return window
        raise SparringError(
            "there is no screen to open a window on. `sparring fight`, `sparring demo` "
            "and `sparring watch --video` need none"
        )

    def _open_buffer(self, size: tuple[int, int]) -> p3d.GraphicsOutput:
        selection = p3d.GraphicsPipeSelection.get_global_ptr()
        pipe = selection.make_pipe("TinyOffscreenGraphicsPipe", "p3tinydisplay")
        wishes = p3d.WindowProperties(size=size)
        buffer = pipe and self._open(pipe, wishes, p3d.GraphicsPipe.BF_refuse_window)
        if not buffer:
            raise SparringError(f"Panda3D in {Path(p3d.__file__).parent} has no software renderer")
        return buffer

    def _open(
        self, pipe: p3d.GraphicsPipe, wishes: p3d.WindowProperties, flags: int
    ) -> p3d.GraphicsOutput | None:
        pixels = p3d.FrameBufferProperties()
        pixels.rgb_color, pixels.depth_bits, pixels.back_buffers = True, 24, 1
        output = self._engine.make_output(pipe, "", 0, pixels, wishes, flags)
        self._engine.open_windows()
        return output if output and output.is_valid() else None
