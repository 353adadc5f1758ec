"""glTF's material, with its extensions."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from . import _c as c
from ._library import choose, defaults, lib, set_fields
from .image import ImageLike, as_image

if TYPE_CHECKING:
    from typing import Unpack

_SLOTS = {name: slot for name, slot in c.dio_map_slot.items() if name != "slots"}


class Material:
    """The keywords are the fields of C's dio_material, but `metallic` starts at 0 and `roughness` at 0.5.

    `maps` has pictures by slot, such as "base_color", "metallic_roughness" or "normal".
    """

    def __init__(self, maps: Mapping[str, ImageLike] | None = None, **fields: Unpack[c.MaterialFields]) -> None:
        self._maps = {slot: as_image(image) for slot, image in (maps or {}).items()}
        self._fields = fields
        self._struct = defaults(c.dio_material, lib.dio_material_init)
        set_fields(self._struct, {"metallic": 0, "roughness": 0.5, **fields}, c.MaterialFields)
        for slot, image in self._maps.items():
            self._struct.maps[choose(_SLOTS, slot, "maps")].image = image._handle

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(Material, self._maps, **self._fields), ()
