"""Renders a glTF model through ctypes, with nothing but the standard library and an installed Diorama.

    python3 picture.py MODEL OUT.png

The library is libdiorama.so.0 on the loader's path, or the file that DIORAMA_LIBRARY names.
"""

import os
import sys
from contextlib import ExitStack
from ctypes import (
    CDLL,
    POINTER,
    Structure,
    byref,
    c_char_p,
    c_double,
    c_float,
    c_int,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
    pointer,
    sizeof,
)

library = CDLL(os.environ.get("DIORAMA_LIBRARY", "libdiorama.so.0"))
Handle = c_uint64
NO_INDEX = c_uint32(0xFFFFFFFF)
WIDTH, HEIGHT = 480, 360


class Error(Structure):
    _fields_ = [("status", c_int), ("code", c_char_p), ("path", c_char_p), ("message", c_char_p), ("fix", c_char_p)]


class Bounds(Structure):
    _fields_ = [("min", c_float * 3), ("max", c_float * 3)]


class Sized(Structure):
    """A struct that starts from its defaults. A subclass may leave out the last fields, which then keep theirs."""

    _fields_ = [("struct_size", c_size_t)]

    def __init__(self, prefix: str) -> None:
        super().__init__()
        library[f"{prefix}_init"](byref(self), c_size_t(sizeof(self)))


class Camera(Sized):
    _fields_ = [("origin", c_double * 3), ("view", c_float * 16), ("projection", c_float * 16)]


class Environment(Sized):
    _fields_ = [(name, Handle) for name in ("diffuse", "specular", "brdf", "sheen", "background", "preview")]


class Items(Structure):
    """Three fields that stand together wherever there is an array of sized structs."""

    _fields_ = [("first", c_void_p), ("count", c_size_t), ("stride", c_size_t)]


class StageContent(Sized):
    _fields_ = [("surfaces", Items), ("lights", Items)]


class Scene(Sized):
    _fields_ = [
        ("id", c_uint64),
        ("surfaces", Items),
        ("lights", Items),
        ("lines", c_void_p),
        ("line_count", c_size_t),
        ("camera", POINTER(Camera)),
        ("environment", POINTER(Environment)),
    ]


class DioramaError(Exception):
    pass


def call(name: str, *arguments: object) -> None:
    """Calls a function that returns a dio_status. A plain number goes as a C int, so wrap any other kind."""
    if library[name](*arguments):
        library.dio_last_error.restype = POINTER(Error)
        error = library.dio_last_error().contents
        raise DioramaError(f"{os.fsdecode(error.path)}: {os.fsdecode(error.message)}")


def create(name: str, *arguments: object) -> Handle:
    """The same for one whose last argument receives a handle."""
    handle = Handle()
    call(name, *arguments, byref(handle))
    return handle


def light_studio(gpu: Handle, cleanup: ExitStack) -> Environment:
    panorama = create("dio_studio_image_create", 256)
    cleanup.callback(library.dio_image_destroy, panorama)
    environment = Environment("dio_environment")
    generator = create("dio_environment_generator_create", gpu)
    call("dio_environment_from_image", generator, panorama, None, byref(environment))
    cleanup.callback(library.dio_environment_destroy, byref(environment))
    return environment


def describe(stage: Handle, environment: Environment) -> Scene:
    content, camera, box = StageContent("dio_stage_content"), Camera("dio_camera"), Bounds()
    call("dio_stage_update", stage, byref(content))
    call("dio_stage_get_bounds", stage, NO_INDEX, camera.origin, byref(box))
    call("dio_camera_frame_bounds", byref(camera), box, c_double(WIDTH / HEIGHT), None)
    scene = Scene("dio_scene")
    scene.surfaces, scene.lights = content.surfaces, content.lights
    scene.camera, scene.environment = pointer(camera), pointer(environment)
    return scene


def render(model_path: str, picture_path: str) -> None:
    with ExitStack() as cleanup:
        model = create("dio_model_load", os.fsencode(model_path), None)
        cleanup.callback(library.dio_model_destroy, model)
        stage = create("dio_stage_create", model, None)
        cleanup.callback(library.dio_stage_destroy, stage)
        gpu = create("dio_gpu_create", None)
        cleanup.callback(library.dio_gpu_destroy, gpu)

        scene = describe(stage, light_studio(gpu, cleanup))
        target = create("dio_target_create", gpu, WIDTH, HEIGHT, None)
        frame = create("dio_frame_begin", gpu)
        call("dio_renderer_render", create("dio_renderer_create", gpu, None), frame, target, byref(scene), None)
        call("dio_frame_submit", frame)

        picture = create("dio_target_read_image", target)
        cleanup.callback(library.dio_image_destroy, picture)
        call("dio_image_save", picture, os.fsencode(picture_path), None)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        render(sys.argv[1], sys.argv[2])
    except DioramaError as failure:
        sys.exit(str(failure))
