"""The peers, which get each model's triangles and base colour through trimesh, and one light that casts shadows."""

import collections
import ctypes
import importlib
import io
import json
import os
import struct
from pathlib import Path
from typing import Any

import diorama_native
import numpy as np
from view_workloads import FOV, Array, Workload

SUN = (-0.3, -0.9, -0.3)


def without_meshopt(glb: bytes) -> bytes:
    """trimesh cannot read EXT_meshopt_compression. Its decoder is among the libraries that Diorama's is linked to."""
    library = ctypes.CDLL(diorama_native.LIBRARY)
    decoders = {"ATTRIBUTES": library.meshopt_decodeVertexBuffer, "TRIANGLES": library.meshopt_decodeIndexBuffer}
    (length,) = struct.unpack_from("<I", glb, 12)
    document, binary = json.loads(glb[20 : 20 + length]), bytearray(glb[28 + length :])
    for view in document["bufferViews"]:
        if packed := view.pop("extensions", {}).get("EXT_meshopt_compression"):
            source = bytes(binary[packed["byteOffset"] :][: packed["byteLength"]])
            decoded = ctypes.create_string_buffer(view["byteLength"])
            count, stride, size = map(ctypes.c_size_t, (packed["count"], packed["byteStride"], len(source)))
            if "filter" in packed or decoders[packed["mode"]](decoded, count, stride, source, size):
                raise ValueError("a compressed buffer view cannot be decoded")
            view |= {"buffer": 0, "byteOffset": len(binary)}
            binary += decoded.raw + bytes(-len(decoded) % 4)
    text = json.dumps(document | {"buffers": [{"byteLength": len(binary)}]}).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN") + binary
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def meshes_of(model: Path) -> list[Any]:
    """One for each material, in the world."""
    trimesh = importlib.import_module("trimesh")
    source = io.BytesIO(without_meshopt(model.read_bytes())) if model.suffix == ".glb" else model
    scene = trimesh.load(source, model.suffix[1:], force="scene", process=False)
    by_material = collections.defaultdict(list)
    for node in scene.graph.nodes_geometry:
        matrix, name = scene.graph[node]
        visual = scene.geometry[name].visual
        mesh = scene.geometry[name].copy(include_visual=False).apply_transform(matrix)
        uv = getattr(visual, "uv", None)
        mesh.vertex_attributes["uv"] = np.zeros((len(mesh.vertices), 2)) if uv is None else uv
        material = getattr(visual, "material", None)
        by_material[id(material)].append((mesh, material))
    meshes = []
    for parts in by_material.values():
        joined = trimesh.util.concatenate([mesh for mesh, _ in parts])
        uv = np.vstack([mesh.vertex_attributes["uv"] for mesh, _ in parts])
        joined.visual = trimesh.visual.TextureVisuals(uv, parts[0][1] or trimesh.visual.material.PBRMaterial())
        meshes.append(joined)
    return meshes


class MujocoWarp:
    """A world for each view. Its packed pixels are copied to pinned memory as they are."""

    def __init__(self, workload: Workload, corpus: Path, count: int) -> None:
        mujoco = importlib.import_module("mujoco")
        self.warp, self.mjw = importlib.import_module("warp"), importlib.import_module("mujoco_warp")
        spec = mujoco.MjSpec()
        for index, mesh in enumerate(meshes_of(corpus / workload.model)):
            self.add_mesh(mujoco, spec, f"m{index}", mesh)
        spec.worldbody.add_camera(fovy=FOV)
        spec.worldbody.add_light(dir=SUN, type=mujoco.mjtLightType.mjLIGHT_DIRECTIONAL)
        compiled = spec.compile()
        self.model = self.mjw.put_model(compiled)
        self.data = self.mjw.make_data(compiled, nworld=count)
        self.mjw.kinematics(self.model, self.data)
        self.mjw.camlight(self.model, self.data)
        size = (workload.side, workload.side)
        self.context = self.mjw.create_render_context(compiled, count, size, True, workload.has_depth, use_shadows=True)
        self.mjw.refit_bvh(self.model, self.data, self.context)
        self.device = self.warp.get_device().name
        self.results = [self.context.rgb_data] + [self.context.depth_data] * workload.has_depth
        pinned = self.warp.get_device().is_cuda
        self.copies = [self.warp.empty_like(result, device="cpu", pinned=pinned) for result in self.results]
        self.shape = (count, *size)

    @staticmethod
    def add_mesh(mujoco: Any, spec: Any, name: str, mesh: Any) -> None:
        own = mesh.visual.material
        material = spec.add_material(name=name)
        if own.baseColorFactor is not None:
            material.rgba = np.asarray(own.baseColorFactor) / 255
        if own.baseColorTexture:
            picture = own.baseColorTexture.convert("RGB")
            kind = mujoco.mjtTexture.mjTEXTURE_2D
            texture = spec.add_texture(name=name, type=kind, width=picture.width, height=picture.height, nchannel=3)
            texture.data = picture.tobytes()
            material.textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = name
        spec.add_mesh(
            name=name,
            uservert=mesh.vertices.ravel(),
            userface=mesh.faces.ravel(),
            usertexcoord=(mesh.visual.uv * (1, -1) + (0, 1)).ravel(),
            inertia=mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL,
        )
        kind = mujoco.mjtGeom.mjGEOM_MESH
        spec.worldbody.add_geom(type=kind, meshname=name, material=name, contype=0, conaffinity=0)

    def draw(self, poses: Array) -> tuple[Array, Array | None]:
        self.data.cam_xpos.assign(poses[:, None, :3, 3].astype(np.float32))
        self.data.cam_xmat.assign(poses[:, None, :3, :3].astype(np.float32))
        self.mjw.render(self.model, self.data, self.context)
        for copy, result in zip(self.copies, self.results, strict=True):
            self.warp.copy(copy, result)
        self.warp.synchronize()
        color, *depth = (copy.numpy().reshape(self.shape) for copy in self.copies)
        return color.view(np.uint8).reshape(*self.shape, 4)[..., 2::-1], depth[0] if depth else None


class Pyrender:
    """One view at a time, through EGL, with no shadows."""

    def __init__(self, workload: Workload, corpus: Path, count: int) -> None:
        os.environ["PYOPENGL_PLATFORM"] = "egl"
        np.infty = np.inf  # type: ignore[attr-defined]  # which it still uses
        pyrender = importlib.import_module("pyrender")
        self.scene = pyrender.Scene(ambient_light=(0.3, 0.3, 0.3))
        for mesh in meshes_of(corpus / workload.model):
            self.scene.add(pyrender.Mesh.from_trimesh(mesh))
        self.scene.add(pyrender.DirectionalLight(intensity=2))
        distance = float(np.linalg.norm(np.subtract(workload.eye, workload.target)))
        self.camera = self.scene.add(pyrender.PerspectiveCamera(np.radians(FOV), distance / 100, distance * 100))
        self.renderer = pyrender.OffscreenRenderer(workload.side, workload.side)
        gl = importlib.import_module("OpenGL.GL")
        self.device = gl.glGetString(gl.GL_RENDERER).decode()

    def draw(self, poses: Array) -> tuple[Array, Array | None]:
        pictures = []
        for pose in poses:
            self.scene.set_pose(self.camera, pose)
            pictures.append(self.renderer.render(self.scene))
        return np.stack([color for color, _ in pictures]), np.stack([depth for _, depth in pictures])
