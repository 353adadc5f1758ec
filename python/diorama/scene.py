"""Scenes: objects, lights and an environment."""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, cast

import numpy as np
import numpy.typing as npt

from . import _c as c
from ._library import InputError, defaults, lib, matrices, result_of, set_fields
from ._lifetime import own
from .camera import Camera, Convention, _sized
from .image import ImageLike, as_image
from .material import Material
from .model import HasGeometry, Mesh, Model

if TYPE_CHECKING:
    from typing import Unpack

Value = TypeVar("Value")


class Light:
    """The keywords are the fields of C's dio_light, in the units of glTF's lights."""

    def __init__(
        self, type: Literal["directional", "point", "spot", "ambient"], **fields: Unpack[c.LightFields]
    ) -> None:
        self._struct = defaults(c.dio_light, lib.dio_light_init)
        set_fields(self._struct, fields, c.LightFields)
        # The origin is in double precision.
        set_fields(self._struct, {"type": type, "origin": fields.get("position"), "position": (0, 0, 0)})


class Environment:
    """Light from all round: an equirectangular panorama, or else a photographer's studio. `rotation` is in radians."""

    def __init__(self, panorama: ImageLike | None = None, intensity: float = 1, rotation: float = 0) -> None:
        self.panorama = None if panorama is None else as_image(panorama)
        self.intensity, self.rotation = intensity, rotation


def _struct_of(id: int, settings: dict[str, Any]) -> c.dio_composition_object:
    struct = defaults(c.dio_composition_object, lib.dio_composition_object_init)
    struct.model = settings["model"]._handle
    struct.pose[:] = settings["pose"].T.ravel().tolist()
    if settings["material"]:
        struct.material = ctypes.addressof(settings["material"]._struct)
    fields = {"id": id, "time": settings["time"], "loop": settings["loop"], "visible": settings["visible"]}
    for name in ("animation", "variant"):
        choice = settings[name]
        fields[name] = settings["model"]._index(f"{name}s", choice) if isinstance(choice, str) else choice
    set_fields(struct, fields)
    return struct


class _Composition:
    """The library's side of a scene. `objects` has their settings by id, which keep their models alive."""

    def __init__(self, objects: Mapping[int, dict[str, Any]]) -> None:
        self.handle = result_of(c.dio_composition, lib.dio_composition_create)
        own(self, lib.dio_composition_destroy, self.handle)
        self.lock = threading.RLock()
        self.lights = b""
        self.objects: dict[int, dict[str, Any]] = {}
        for id, settings in objects.items():
            self.put(id, settings, is_new=True)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Composition, (self.objects,)

    def put(self, id: int, settings: dict[str, Any], *, is_new: bool) -> int:
        pose = matrices(settings["pose"], (), "pose")
        pose.flags.writeable = False  # since the library would not hear of a change in place
        settings = settings | {"pose": pose}
        struct, given = _struct_of(id, settings), ctypes.c_uint32(id)
        with self.lock:
            if is_new:
                lib.dio_composition_add(self.handle, ctypes.byref(struct), ctypes.byref(given))
            else:
                lib.dio_composition_set(self.handle, ctypes.byref(struct))
            self.objects[given.value] = settings
        return given.value

    def bounds(self, id: int, time: float) -> npt.NDArray[np.float64]:
        box = np.empty((2, 3))
        with self.lock:
            lib.dio_composition_get_bounds(self.handle, id, time, box[0].ctypes.data, box[1].ctypes.data)
        return box

    def set_lights(self, lights: Sequence[Light]) -> None:
        structs = b"".join(bytes(light._struct) for light in lights)
        if structs != self.lights:
            lib.dio_composition_set_lights(self.handle, structs, len(lights), 0)
            self.lights = structs


class _Setting(Generic[Value]):
    """An attribute of an object. Setting it tells the library, and changes nothing if that fails."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, instance: Object | None, owner: type | None = None) -> Value:
        return cast(Value, self if instance is None else instance._settings()[self.name])

    def __set__(self, instance: Object, value: Value) -> None:
        instance._composition.put(instance.id, instance._settings() | {self.name: value}, is_new=False)


class Object:
    """One copy of a model in a scene. `Scene.add` makes it, and explains the attributes, which may be set."""

    model = _Setting[Model]()
    pose = _Setting[npt.NDArray[np.float64]]()
    material = _Setting[Material | None]()
    animation = _Setting[int | str | None]()
    time = _Setting[float]()
    loop = _Setting[bool]()
    variant = _Setting[int | str | None]()
    visible = _Setting[bool]()

    def __init__(self, composition: _Composition, id: int) -> None:
        self._composition, self._id = composition, id

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Object) and (self._composition, self._id) == (other._composition, other._id)

    def __hash__(self) -> int:
        return self._id

    def __repr__(self) -> str:
        return f"<diorama.Object {self._id}>"

    @property
    def id(self) -> int:
        """What its pixels hold in the output "id"."""
        return self._id

    def bounds(self, time: float = 0) -> npt.NDArray[np.float64]:
        """The least and the greatest corner of the box round it in the world: (2, 3)."""
        return self._composition.bounds(self._id, time)

    def _settings(self) -> dict[str, Any]:
        if self._id not in self._composition.objects:
            raise InputError("has been removed from its scene", path="object")
        return self._composition.objects[self._id]


class Scene:
    """Objects, with the list `lights` beside their models' own. `environment` may be set to None for none.

    `up` is the direction of the environment's zenith, and of a ground.
    """

    def __init__(self, *, lights: Iterable[Light] = (), up: Sequence[float] = (0, 1, 0)) -> None:
        self._composition = _Composition({})
        self.lights = list(lights)
        self.environment: Environment | None = Environment()
        self.up = up

    @property
    def objects(self) -> list[Object]:
        """In the order in which they were added, which is that of the output "objects"."""
        return [Object(self._composition, id) for id in self._composition.objects]

    def add(
        self,
        model: Model | HasGeometry,
        pose: npt.ArrayLike | None = None,
        *,
        id: int | None = None,
        material: Material | None = None,
        animation: int | str | None = None,
        time: float = 0,
        loop: bool = False,
        variant: int | str | None = None,
        visible: bool = True,
    ) -> Object:
        """`pose` is 4 x 4 or 3 x 4, from the model to the world. Ids count from 1 unless they are given.

        `material` replaces all of the model's own. `animation` is a name or an index, and plays from `time` on.
        """
        if not isinstance(model, Model) and not hasattr(model, "vertices"):
            raise TypeError(f"a {type(model).__name__} is no model: pass what diorama.load or diorama.Mesh gives")
        if id == 0:
            raise InputError("is 0, which stands for no object", path="id")
        settings: dict[str, Any] = {"pose": np.eye(4) if pose is None else pose, "material": material}
        settings["animation"] = animation
        settings |= {"time": time, "loop": loop, "variant": variant, "visible": visible}
        settings["model"] = model if isinstance(model, Model) else Mesh(model)
        return Object(self._composition, self._composition.put(id or 0, settings, is_new=True))

    def remove(self, object: Object | int) -> None:
        id = self._id_of(object)
        with self._composition.lock:
            lib.dio_composition_remove(self._composition.handle, id)
            del self._composition.objects[id]

    def bounds(self, time: float = 0) -> npt.NDArray[np.float64]:
        """The least and the greatest corner of the box round all that is visible: (2, 3)."""
        return self._composition.bounds(0, time)

    def frame(
        self,
        size: Sequence[int] = (512, 512),
        *,
        azimuth: float | None = None,
        elevation: float | None = None,
        fov: float | None = None,
        convention: Convention = "opencv",
    ) -> Camera:
        """A camera that the objects fill. `azimuth` and `elevation` are in radians, and `fov` is in degrees."""
        shot = defaults(c.dio_shot, lib.dio_shot_init)
        view = defaults(c.dio_shot_view, lib.dio_shot_view_init)
        set_fields(shot, {"azimuth": azimuth, "elevation": elevation, "fov": fov, "up": self.up})
        _sized(shot, size)
        with self._composition.lock:
            lib.dio_composition_frame(self._composition.handle, ctypes.byref(shot), ctypes.byref(view))
        view.environment_rotation = float("nan")  # the scene's, whatever that will be
        return Camera._of(bytes(view), convention)

    def _id_of(self, key: Object | int) -> int:
        found = key if isinstance(key, Object) else Object(self._composition, key)
        if found._composition is not self._composition or found.id not in self._composition.objects:
            raise InputError(f"{found.id} is not in this scene", path="object")
        return int(found.id)

    def _describe_light(self, shot: c.dio_shot) -> None:
        environment = self.environment or Environment(intensity=0)
        if not isinstance(environment, Environment) or not all(isinstance(light, Light) for light in self.lights):
            raise TypeError("a scene's environment must be a diorama.Environment or None, and its lights diorama.Light")
        fields = {"environment_intensity": environment.intensity, "environment_rotation": environment.rotation}
        set_fields(shot, {**fields, "up": self.up})
        if environment.panorama:
            shot.panorama = environment.panorama._handle
        self._composition.set_lights(self.lights)
