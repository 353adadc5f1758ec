"""Pictures and ground truth of 3D scenes, on any GPU or on none. docs/python.md is the manual."""

from ._library import Error, FileError, InputError, lib
from .camera import Camera, Cameras
from .image import Image
from .material import Material
from .model import Mesh, Model, ModelWarning, load
from .pictures import Pictures
from .renderer import Adapter, Renderer, adapters
from .scene import Environment, Light, Object, Scene

__version__: str = lib.dio_version().decode()

__all__ = [
    "Adapter",
    "Camera",
    "Cameras",
    "Environment",
    "Error",
    "FileError",
    "Image",
    "InputError",
    "Light",
    "Material",
    "Mesh",
    "Model",
    "ModelWarning",
    "Object",
    "Pictures",
    "Renderer",
    "Scene",
    "adapters",
    "load",
]
