"""The C interface. `make python-binding` writes this file from the headers."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from typing import Any, Literal, TypedDict


class Status(ctypes.c_int):
    """The result of a call that can fail."""


class dio_batch(ctypes.Structure):
    _fields_ = [
        ("id", ctypes.c_uint64),
    ]


class dio_studio(ctypes.Structure):
    _fields_ = [
        ("id", ctypes.c_uint64),
    ]


class dio_composition(ctypes.Structure):
    _fields_ = [
        ("id", ctypes.c_uint64),
    ]


class dio_gpu(ctypes.Structure):
    _fields_ = [
        ("id", ctypes.c_uint64),
    ]


class dio_image(ctypes.Structure):
    _fields_ = [
        ("id", ctypes.c_uint64),
    ]


class dio_mesh(ctypes.Structure):
    _fields_ = [
        ("id", ctypes.c_uint64),
    ]


class dio_model(ctypes.Structure):
    _fields_ = [
        ("id", ctypes.c_uint64),
    ]


dio_model_list = {
    "scenes": 0,
    "nodes": 1,
    "meshes": 2,
    "materials": 3,
    "textures": 4,
    "images": 5,
    "skins": 6,
    "animations": 7,
    "cameras": 8,
    "lights": 9,
    "variants": 10,
    "extensions": 11,
    "required_extensions": 12,
    "files": 13,
    "warnings": 14,
}


class dio_dvec3(ctypes.Structure):
    _fields_ = [
        ("x", ctypes.c_double),
        ("y", ctypes.c_double),
        ("z", ctypes.c_double),
    ]


dio_camera_axes = {"opencv": 0, "opengl": 1}


class dio_rgb(ctypes.Structure):
    _fields_ = [
        ("r", ctypes.c_float),
        ("g", ctypes.c_float),
        ("b", ctypes.c_float),
    ]


class dio_stage(ctypes.Structure):
    _fields_ = [
        ("id", ctypes.c_uint64),
    ]


dio_backend = {"auto": 0, "vulkan": 1, "metal": 2, "d3d12": 3, "gl": 4, "webgpu": 5}

dio_adapter_type = {"discrete": 0, "integrated": 1, "other": 2, "cpu": 3}


class dio_adapter(ctypes.Structure):
    _fields_ = [
        ("name", ctypes.c_char * 128),
        ("driver", ctypes.c_char * 128),
        ("backend", ctypes.c_int),
        ("type", ctypes.c_int),
        ("vendor_id", ctypes.c_uint32),
        ("device_id", ctypes.c_uint32),
    ]
    enums = {"backend": dio_backend, "type": dio_adapter_type}


class dio_batch_options(ctypes.Structure):
    _fields_ = [
        ("struct_size", ctypes.c_size_t),
        ("views", ctypes.c_void_p),
        ("view_count", ctypes.c_size_t),
        ("view_stride", ctypes.c_size_t),
        ("posed_ids", ctypes.c_void_p),
        ("posed_count", ctypes.c_size_t),
        ("poses", ctypes.c_void_p),
        ("color", ctypes.c_void_p),
        ("depth", ctypes.c_void_p),
        ("normals", ctypes.c_void_p),
        ("camera_normals", ctypes.c_void_p),
        ("albedo", ctypes.c_void_p),
        ("ids", ctypes.c_void_p),
        ("parts", ctypes.c_void_p),
        ("flow", ctypes.c_void_p),
        ("backward_flow", ctypes.c_void_p),
        ("objects", ctypes.c_void_p),
        ("exposures", ctypes.c_void_p),
        ("convention", ctypes.c_int),
        ("fast", ctypes.c_bool),
        ("reserved", ctypes.c_bool * 3),
    ]
    enums = {"convention": dio_camera_axes}


class dio_vec3(ctypes.Structure):
    _fields_ = [
        ("x", ctypes.c_float),
        ("y", ctypes.c_float),
        ("z", ctypes.c_float),
    ]


class dio_bounds(ctypes.Structure):
    _fields_ = [
        ("min", dio_vec3),
        ("max", dio_vec3),
    ]


class dio_calibration(ctypes.Structure):
    _fields_ = [
        ("struct_size", ctypes.c_size_t),
        ("fx", ctypes.c_double),
        ("fy", ctypes.c_double),
        ("cx", ctypes.c_double),
        ("cy", ctypes.c_double),
        ("camera_to_world", ctypes.c_double * 16),
        ("distortion", ctypes.c_double * 12),
        ("width", ctypes.c_uint32),
        ("height", ctypes.c_uint32),
        ("convention", ctypes.c_int),
        ("reserved", ctypes.c_uint32),
    ]
    enums = {"convention": dio_camera_axes}


class dio_composition_object(ctypes.Structure):
    _fields_ = [
        ("struct_size", ctypes.c_size_t),
        ("model", dio_model),
        ("material", ctypes.c_void_p),
        ("pose", ctypes.c_double * 16),
        ("time", ctypes.c_double),
        ("id", ctypes.c_uint32),
        ("scene", ctypes.c_uint32),
        ("variant", ctypes.c_uint32),
        ("animation", ctypes.c_uint32),
        ("loop", ctypes.c_bool),
        ("visible", ctypes.c_bool),
        ("reserved", ctypes.c_bool * 6),
    ]


dio_status = {
    "ok": 0,
    "argument": 1,
    "options": 2,
    "handle": 3,
    "out_of_memory": 4,
    "limit": 5,
    "io": 6,
    "state": 7,
    "unsupported": 8,
    "scene_value": 100,
    "scene_cycle": 101,
    "spatial_singular": 102,
    "spatial_shear": 103,
    "spatial_parent": 104,
    "spatial_cycle": 105,
    "spatial_order": 106,
    "spatial_size": 107,
    "spatial_alias": 108,
    "instance_attribute": 109,
    "instance_value": 110,
    "instance_handle": 111,
    "instance_bound": 112,
    "instance_capacity": 113,
    "instance_exhausted": 114,
    "instance_range": 115,
    "instance_source": 116,
    "instance_reentrant": 117,
    "camera_value": 118,
    "camera_alias": 119,
    "mesh_invalid": 120,
    "core_invalid_usage": 121,
    "wgsl_syntax": 200,
    "wgsl_import": 201,
    "wgsl_compile": 202,
    "ring1_unsupported": 203,
    "set_value_invalid": 204,
    "image_invalid": 300,
    "gpu_unavailable": 400,
    "gpu_disposed": 401,
    "gpu_foreign": 402,
    "gpu_lost": 403,
    "gpu_validation": 404,
    "shader_entry": 405,
    "shader_constant": 406,
    "r1_binding_never_set": 407,
    "r1_ownership_flip": 408,
    "r1_draw_count": 409,
    "r3_bundle_stale": 410,
    "bundle_disposed": 411,
    "binding_conflict": 412,
    "target_mismatch": 413,
    "indirect_invalid": 414,
    "mesh_layout_invalid": 415,
    "mesh_range_invalid": 416,
    "mesh_attribute_unmatched": 417,
    "mesh_input_missing": 418,
    "mesh_format_mismatch": 419,
    "mesh_location_conflict": 420,
    "instance_layout": 421,
    "instance_destroyed": 422,
    "render_value": 500,
    "render_id": 501,
    "gltf_invalid": 600,
    "gltf_unsupported": 601,
    "gltf_uri": 602,
    "gltf_not_found": 603,
    "model_invalid": 604,
    "font_invalid": 800,
    "window_unavailable": 700,
}


class dio_error(ctypes.Structure):
    _fields_ = [
        ("status", ctypes.c_int),
        ("code", ctypes.c_char_p),
        ("path", ctypes.c_char_p),
        ("message", ctypes.c_char_p),
        ("fix", ctypes.c_char_p),
    ]
    enums = {"status": dio_status}


class dio_gpu_info(ctypes.Structure):
    _fields_ = [
        ("struct_size", ctypes.c_size_t),
        ("adapter", dio_adapter),
        ("has_compute", ctypes.c_bool),
        ("has_storage", ctypes.c_bool),
        ("has_indirect", ctypes.c_bool),
        ("has_indirect_first_instance", ctypes.c_bool),
        ("has_timers", ctypes.c_bool),
        ("has_unclipped_depth", ctypes.c_bool),
        ("has_base_vertex", ctypes.c_bool),
        ("has_layer_views", ctypes.c_bool),
        ("max_texture_size", ctypes.c_uint32),
        ("max_texture_layers", ctypes.c_uint32),
        ("max_color_attachments", ctypes.c_uint32),
        ("max_color_bytes_per_sample", ctypes.c_uint32),
        ("max_vertex_streams", ctypes.c_uint32),
        ("max_vertex_attributes", ctypes.c_uint32),
        ("max_vertex_stride", ctypes.c_uint32),
        ("max_bind_groups", ctypes.c_uint32),
        ("max_uniforms", ctypes.c_uint32),
        ("max_textures", ctypes.c_uint32),
        ("max_samplers", ctypes.c_uint32),
        ("max_storage_buffers", ctypes.c_uint32),
        ("max_workgroups", ctypes.c_uint32),
        ("uniform_alignment", ctypes.c_uint32),
        ("max_buffer_size", ctypes.c_uint64),
        ("max_uniform_size", ctypes.c_uint64),
        ("max_storage_size", ctypes.c_uint64),
        ("max_texture_size_3d", ctypes.c_uint32),
        ("has_bc", ctypes.c_bool),
        ("has_etc2", ctypes.c_bool),
        ("has_astc", ctypes.c_bool),
        ("has_f16", ctypes.c_bool),
    ]


class dio_gpu_options(ctypes.Structure):
    _fields_ = [
        ("struct_size", ctypes.c_size_t),
        ("backend", ctypes.c_int),
        ("adapter", ctypes.c_int32),
        ("frames_in_flight", ctypes.c_uint32),
        ("default_limits", ctypes.c_bool),
        ("low_power", ctypes.c_bool),
        ("reserved", ctypes.c_bool * 2),
        ("required", ctypes.c_void_p),
    ]
    enums = {"backend": dio_backend}


dio_image_format = {
    "auto": 0,
    "png": 1,
    "jpeg": 2,
    "webp": 3,
    "exr": 4,
    "pfm": 5,
    "hdr": 6,
    "ktx2": 7,
    "avif": 8,
    "bmp": 9,
    "tga": 10,
}


class dio_image_encode_options(ctypes.Structure):
    _fields_ = [
        ("struct_size", ctypes.c_size_t),
        ("format", ctypes.c_int),
        ("quality", ctypes.c_uint32),
        ("background", dio_rgb),
        ("lossless", ctypes.c_bool),
        ("half_float", ctypes.c_bool),
        ("srgb", ctypes.c_bool),
        ("reserved", ctypes.c_bool),
    ]
    enums = {"format": dio_image_format}


dio_light_type = {"directional": 0, "point": 1, "spot": 2, "ambient": 3}


class dio_light(ctypes.Structure):
    _fields_ = [
        ("struct_size", ctypes.c_size_t),
        ("origin", dio_dvec3),
        ("type", ctypes.c_int),
        ("color", dio_rgb),
        ("intensity", ctypes.c_float),
        ("position", dio_vec3),
        ("direction", dio_vec3),
        ("range", ctypes.c_float),
        ("inner_cone", ctypes.c_float),
        ("outer_cone", ctypes.c_float),
        ("cast_shadows", ctypes.c_bool),
        ("reserved", ctypes.c_uint32),
    ]
    enums = {"type": dio_light_type}


dio_map_slot = {
    "base_color": 0,
    "metallic_roughness": 1,
    "normal": 2,
    "occlusion": 3,
    "emissive": 4,
    "specular": 5,
    "specular_color": 6,
    "transmission": 7,
    "thickness": 8,
    "clearcoat": 9,
    "clearcoat_roughness": 10,
    "clearcoat_normal": 11,
    "sheen_color": 12,
    "sheen_roughness": 13,
    "iridescence": 14,
    "iridescence_thickness": 15,
    "anisotropy": 16,
    "diffuse_transmission": 17,
    "diffuse_transmission_color": 18,
    "bump": 19,
    "glossiness": 20,
    "light": 21,
    "slots": 32,
}


class dio_texture(ctypes.Structure):
    _fields_ = [
        ("id", ctypes.c_uint64),
    ]


dio_wrap = {"clamp": 0, "repeat": 1, "mirror": 2}

dio_filter = {"nearest": 0, "linear": 1}


class dio_map(ctypes.Structure):
    _fields_ = [
        ("image", dio_image),
        ("texture", dio_texture),
        ("transform", ctypes.c_float * 6),
        ("uv_set", ctypes.c_uint32),
        ("wrap_u", ctypes.c_int),
        ("wrap_v", ctypes.c_int),
        ("mag_filter", ctypes.c_int),
        ("min_filter", ctypes.c_int),
        ("no_mips", ctypes.c_bool),
        ("mip_filter", ctypes.c_uint8),
        ("reserved", ctypes.c_bool * 2),
    ]
    enums = {"wrap_u": dio_wrap, "wrap_v": dio_wrap, "mag_filter": dio_filter, "min_filter": dio_filter}


dio_alpha_mode = {"infer": 0, "opaque": 1, "mask": 2, "blend": 3}


class dio_rgba(ctypes.Structure):
    _fields_ = [
        ("r", ctypes.c_float),
        ("g", ctypes.c_float),
        ("b", ctypes.c_float),
        ("a", ctypes.c_float),
    ]


class dio_material(ctypes.Structure):
    _fields_ = [
        ("struct_size", ctypes.c_size_t),
        ("id", ctypes.c_uint64),
        ("maps", dio_map * 32),
        ("alpha_mode", ctypes.c_int),
        ("alpha_cutoff", ctypes.c_float),
        ("double_sided", ctypes.c_bool),
        ("unlit", ctypes.c_bool),
        ("blending", ctypes.c_uint8),
        ("reserved", ctypes.c_bool * 5),
        ("base_color", dio_rgba),
        ("metallic", ctypes.c_float),
        ("roughness", ctypes.c_float),
        ("normal_scale", ctypes.c_float),
        ("occlusion_strength", ctypes.c_float),
        ("bump", ctypes.c_float),
        ("emissive", dio_rgb),
        ("emissive_strength", ctypes.c_float),
        ("ior", ctypes.c_float),
        ("specular", ctypes.c_float),
        ("specular_color", dio_rgb),
        ("transmission", ctypes.c_float),
        ("thickness", ctypes.c_float),
        ("attenuation_color", dio_rgb),
        ("attenuation_distance", ctypes.c_float),
        ("dispersion", ctypes.c_float),
        ("clearcoat", ctypes.c_float),
        ("clearcoat_roughness", ctypes.c_float),
        ("clearcoat_normal_scale", ctypes.c_float),
        ("sheen_color", dio_rgb),
        ("sheen_roughness", ctypes.c_float),
        ("iridescence", ctypes.c_float),
        ("iridescence_ior", ctypes.c_float),
        ("iridescence_thickness_min", ctypes.c_float),
        ("iridescence_thickness_max", ctypes.c_float),
        ("anisotropy", ctypes.c_float),
        ("anisotropy_rotation", ctypes.c_float),
        ("diffuse_transmission", ctypes.c_float),
        ("diffuse_transmission_color", dio_rgb),
        ("light_map_strength", ctypes.c_float),
        ("multiscatter_color", dio_rgb),
        ("scatter_anisotropy", ctypes.c_float),
        ("reserved_too", ctypes.c_uint32),
    ]
    enums = {"alpha_mode": dio_alpha_mode}


dio_topology = {"triangle_list": 0, "triangle_strip": 1, "line_list": 2, "line_strip": 3, "point_list": 4}


class dio_mesh_data(ctypes.Structure):
    _fields_ = [
        ("struct_size", ctypes.c_size_t),
        ("topology", ctypes.c_int),
        ("vertex_count", ctypes.c_uint32),
        ("index_count", ctypes.c_uint32),
        ("influences", ctypes.c_uint32),
        ("indices", ctypes.c_void_p),
        ("positions", ctypes.c_void_p),
        ("normals", ctypes.c_void_p),
        ("tangents", ctypes.c_void_p),
        ("uv0", ctypes.c_void_p),
        ("uv1", ctypes.c_void_p),
        ("colors", ctypes.c_void_p),
        ("joints", ctypes.c_void_p),
        ("weights", ctypes.c_void_p),
        ("morph_targets", ctypes.c_void_p),
        ("morph_target_count", ctypes.c_size_t),
        ("levels", ctypes.c_void_p),
        ("level_count", ctypes.c_size_t),
        ("clusters", ctypes.c_void_p),
        ("cluster_count", ctypes.c_size_t),
        ("triangle_order", ctypes.c_void_p),
    ]
    enums = {"topology": dio_topology}


dio_up_axis = {"auto": 0, "x": 1, "y": 2, "z": 3, "minus_x": 4, "minus_y": 5, "minus_z": 6}


class dio_model_options(ctypes.Structure):
    _fields_ = [
        ("struct_size", ctypes.c_size_t),
        ("folder", ctypes.c_char_p),
        ("root", ctypes.c_char_p),
        ("read", ctypes.c_void_p),
        ("user", ctypes.c_void_p),
        ("max_file_bytes", ctypes.c_uint64),
        ("max_decoded_bytes", ctypes.c_uint64),
        ("max_expansion", ctypes.c_uint64),
        ("max_image_bytes", ctypes.c_uint64),
        ("max_nodes", ctypes.c_uint64),
        ("max_depth", ctypes.c_uint64),
        ("max_instances", ctypes.c_uint64),
        ("max_triangles", ctypes.c_uint64),
        ("max_texture_size", ctypes.c_uint32),
        ("decode_images", ctypes.c_bool),
        ("generate_tangents", ctypes.c_bool),
        ("reserved", ctypes.c_uint16),
        ("crease_angle", ctypes.c_double),
        ("up", ctypes.c_int),
        ("simplify_above", ctypes.c_uint32),
    ]
    enums = {"up": dio_up_axis}


class dio_normal_options(ctypes.Structure):
    _fields_ = [
        ("struct_size", ctypes.c_size_t),
        ("crease_angle", ctypes.c_double),
        ("max_vertices", ctypes.c_uint32),
        ("reserved", ctypes.c_uint32),
    ]


class dio_object_truth(ctypes.Structure):
    _fields_ = [
        ("object_to_camera", ctypes.c_double * 16),
        ("visible_box", ctypes.c_int32 * 4),
        ("whole_box", ctypes.c_int32 * 4),
        ("id", ctypes.c_uint32),
        ("visible_pixels", ctypes.c_uint32),
        ("framed_pixels", ctypes.c_uint32),
        ("whole_pixels", ctypes.c_uint32),
    ]


dio_pixel_type = {"uint8": 0, "float32": 1}


class dio_pixels(ctypes.Structure):
    _fields_ = [
        ("width", ctypes.c_uint32),
        ("height", ctypes.c_uint32),
        ("type", ctypes.c_int),
        ("data", ctypes.c_void_p),
    ]
    enums = {"type": dio_pixel_type}


dio_method = {"forward": 0, "deferred": 1, "trace": 2}

dio_shot_background = {"transparent": 0, "environment": 1, "color": 2}

dio_tone_map = {"auto": -1, "none": 0, "reinhard": 1, "neutral": 2, "aces": 3, "agx": 4}

dio_encoding = {"auto": -1, "linear": 0, "srgb": 1, "gamma_2_2": 2}

dio_indirect_light = {"none": 0, "probes": 1, "rays": 2}


class dio_shot(ctypes.Structure):
    _fields_ = [
        ("struct_size", ctypes.c_size_t),
        ("width", ctypes.c_uint32),
        ("height", ctypes.c_uint32),
        ("outputs", ctypes.c_uint32),
        ("method", ctypes.c_int),
        ("samples", ctypes.c_uint32),
        ("background", ctypes.c_int),
        ("background_hex", ctypes.c_uint32),
        ("tone_map", ctypes.c_int),
        ("encoding", ctypes.c_int),
        ("float_color", ctypes.c_bool),
        ("glass_shows_environment", ctypes.c_bool),
        ("ground", ctypes.c_bool),
        ("denoise", ctypes.c_bool),
        ("exposure", ctypes.c_double),
        ("bloom", ctypes.c_double),
        ("eye", dio_dvec3),
        ("target", dio_dvec3),
        ("up", dio_dvec3),
        ("azimuth", ctypes.c_double),
        ("elevation", ctypes.c_double),
        ("fov", ctypes.c_double),
        ("ortho_height", ctypes.c_double),
        ("near_plane", ctypes.c_double),
        ("far_plane", ctypes.c_double),
        ("camera", ctypes.c_uint32),
        ("frame_all", ctypes.c_bool),
        ("lights", ctypes.c_bool),
        ("shadows", ctypes.c_bool),
        ("ambient_occlusion", ctypes.c_bool),
        ("panorama", dio_image),
        ("environment_intensity", ctypes.c_double),
        ("environment_rotation", ctypes.c_double),
        ("seed", ctypes.c_uint32),
        ("bounces", ctypes.c_uint32),
        ("indirect_limit", ctypes.c_double),
        ("aperture", ctypes.c_double),
        ("focus", ctypes.c_double),
        ("scene", ctypes.c_uint32),
        ("variant", ctypes.c_uint32),
        ("animation", ctypes.c_uint32),
        ("frame_count", ctypes.c_uint32),
        ("time", ctypes.c_double),
        ("views", ctypes.c_void_p),
        ("view_count", ctypes.c_size_t),
        ("view_stride", ctypes.c_size_t),
        ("turntable", ctypes.c_bool),
        ("double_sided", ctypes.c_bool),
        ("real_time", ctypes.c_bool),
        ("clay", ctypes.c_bool),
        ("indirect_light", ctypes.c_int),
        ("point_size", ctypes.c_double),
    ]
    enums = {
        "method": dio_method,
        "background": dio_shot_background,
        "tone_map": dio_tone_map,
        "encoding": dio_encoding,
        "indirect_light": dio_indirect_light,
    }


class dio_shot_view(ctypes.Structure):
    _fields_ = [
        ("struct_size", ctypes.c_size_t),
        ("eye", dio_dvec3),
        ("forward", dio_dvec3),
        ("up", dio_dvec3),
        ("fov", ctypes.c_double),
        ("ortho_height", ctypes.c_double),
        ("near_plane", ctypes.c_double),
        ("far_plane", ctypes.c_double),
        ("pixel_aspect", ctypes.c_double),
        ("shift_x", ctypes.c_double),
        ("shift_y", ctypes.c_double),
        ("time", ctypes.c_double),
        ("exposure", ctypes.c_double),
        ("environment_rotation", ctypes.c_double),
        ("ground_center", dio_dvec3),
        ("ground_radius", ctypes.c_double),
        ("width", ctypes.c_uint32),
        ("height", ctypes.c_uint32),
        ("animation", ctypes.c_uint32),
        ("fades_ground", ctypes.c_bool),
        ("reserved", ctypes.c_bool * 3),
        ("environment_intensity", ctypes.c_double),
        ("panorama", dio_image),
        ("distortion", ctypes.c_double * 12),
    ]


class MaterialFields(TypedDict, total=False):
    alpha_mode: Literal["infer", "opaque", "mask", "blend"]
    alpha_cutoff: float
    double_sided: bool
    unlit: bool
    base_color: Sequence[float]
    metallic: float
    roughness: float
    normal_scale: float
    occlusion_strength: float
    bump: float
    emissive: Sequence[float]
    emissive_strength: float
    ior: float
    specular: float
    specular_color: Sequence[float]
    transmission: float
    thickness: float
    attenuation_color: Sequence[float]
    attenuation_distance: float
    dispersion: float
    clearcoat: float
    clearcoat_roughness: float
    clearcoat_normal_scale: float
    sheen_color: Sequence[float]
    sheen_roughness: float
    iridescence: float
    iridescence_ior: float
    iridescence_thickness_min: float
    iridescence_thickness_max: float
    anisotropy: float
    anisotropy_rotation: float
    diffuse_transmission: float
    diffuse_transmission_color: Sequence[float]
    light_map_strength: float
    multiscatter_color: Sequence[float]
    scatter_anisotropy: float


class LightFields(TypedDict, total=False):
    color: Sequence[float]
    intensity: float
    position: Sequence[float]
    direction: Sequence[float]
    range: float
    inner_cone: float
    outer_cone: float
    cast_shadows: bool


class LoadFields(TypedDict, total=False):
    folder: str
    root: str
    max_file_bytes: int
    max_decoded_bytes: int
    max_expansion: int
    max_image_bytes: int
    max_nodes: int
    max_depth: int
    max_instances: int
    max_triangles: int
    max_texture_size: int
    decode_images: bool
    generate_tangents: bool
    crease_angle: float
    up: Literal["auto", "x", "y", "z", "minus_x", "minus_y", "minus_z"]
    simplify_above: int


class ShotFields(TypedDict, total=False):
    method: Literal["forward", "deferred", "trace"]
    samples: int
    tone_map: Literal["auto", "none", "reinhard", "neutral", "aces", "agx"]
    encoding: Literal["auto", "linear", "srgb", "gamma_2_2"]
    float_color: bool
    glass_shows_environment: bool
    ground: bool
    denoise: bool
    exposure: float
    bloom: float
    lights: bool
    shadows: bool
    ambient_occlusion: bool
    seed: int
    bounces: int
    indirect_limit: float
    aperture: float
    focus: float
    double_sided: bool
    clay: bool
    indirect_light: Literal["none", "probes", "rays"]
    point_size: float


FUNCTIONS: dict[str, tuple[Any, list[Any]]] = {
    "dio_batch_advance": (Status, [dio_batch, ctypes.c_void_p]),
    "dio_batch_begin": (Status, [dio_studio, dio_composition, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p]),
    "dio_batch_destroy": (None, [dio_batch]),
    "dio_batch_init": (None, [ctypes.c_void_p, ctypes.c_size_t]),
    "dio_calibration_init": (None, [ctypes.c_void_p, ctypes.c_size_t]),
    "dio_composition_add": (Status, [dio_composition, ctypes.c_void_p, ctypes.c_void_p]),
    "dio_composition_create": (Status, [ctypes.c_void_p]),
    "dio_composition_destroy": (None, [dio_composition]),
    "dio_composition_frame": (Status, [dio_composition, ctypes.c_void_p, ctypes.c_void_p]),
    "dio_composition_get_bounds": (
        Status,
        [dio_composition, ctypes.c_uint32, ctypes.c_double, ctypes.c_void_p, ctypes.c_void_p],
    ),
    "dio_composition_object_init": (None, [ctypes.c_void_p, ctypes.c_size_t]),
    "dio_composition_remove": (Status, [dio_composition, ctypes.c_uint32]),
    "dio_composition_set": (Status, [dio_composition, ctypes.c_void_p]),
    "dio_composition_set_lights": (Status, [dio_composition, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_size_t]),
    "dio_free": (None, [ctypes.c_void_p]),
    "dio_gpu_create": (Status, [ctypes.c_void_p, ctypes.c_void_p]),
    "dio_gpu_destroy": (None, [dio_gpu]),
    "dio_gpu_get_info": (Status, [dio_gpu, ctypes.c_void_p]),
    "dio_gpu_info_init": (None, [ctypes.c_void_p, ctypes.c_size_t]),
    "dio_gpu_init": (None, [ctypes.c_void_p, ctypes.c_size_t]),
    "dio_image_create": (Status, [ctypes.c_void_p, ctypes.c_void_p]),
    "dio_image_decode": (Status, [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p, ctypes.c_void_p]),
    "dio_image_destroy": (None, [dio_image]),
    "dio_image_encode": (Status, [dio_image, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p]),
    "dio_image_encode_init": (None, [ctypes.c_void_p, ctypes.c_size_t]),
    "dio_image_get_pixels": (Status, [dio_image, ctypes.c_void_p]),
    "dio_image_load": (Status, [ctypes.c_char_p, ctypes.c_void_p, ctypes.c_void_p]),
    "dio_image_save": (Status, [dio_image, ctypes.c_char_p, ctypes.c_void_p]),
    "dio_last_error": (ctypes.c_void_p, []),
    "dio_light_init": (None, [ctypes.c_void_p, ctypes.c_size_t]),
    "dio_list_adapters": (Status, [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p]),
    "dio_material_init": (None, [ctypes.c_void_p, ctypes.c_size_t]),
    "dio_mesh_create": (Status, [ctypes.c_void_p, ctypes.c_void_p]),
    "dio_mesh_data_init": (None, [ctypes.c_void_p, ctypes.c_size_t]),
    "dio_mesh_destroy": (None, [dio_mesh]),
    "dio_mesh_generate_normals": (Status, [dio_mesh, ctypes.c_void_p]),
    "dio_model_count": (ctypes.c_uint32, [dio_model, ctypes.c_int]),
    "dio_model_destroy": (None, [dio_model]),
    "dio_model_find": (Status, [dio_model, ctypes.c_int, ctypes.c_char_p, ctypes.c_void_p]),
    "dio_model_from_mesh": (Status, [dio_mesh, ctypes.c_void_p, dio_dvec3, ctypes.c_void_p]),
    "dio_model_get_duration": (Status, [dio_model, ctypes.c_uint32, ctypes.c_void_p]),
    "dio_model_init": (None, [ctypes.c_void_p, ctypes.c_size_t]),
    "dio_model_load": (Status, [ctypes.c_char_p, ctypes.c_void_p, ctypes.c_void_p]),
    "dio_model_load_memory": (Status, [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p, ctypes.c_void_p]),
    "dio_model_name": (ctypes.c_char_p, [dio_model, ctypes.c_int, ctypes.c_uint32]),
    "dio_normal_init": (None, [ctypes.c_void_p, ctypes.c_size_t]),
    "dio_shot_init": (None, [ctypes.c_void_p, ctypes.c_size_t]),
    "dio_shot_view_get_calibration": (Status, [ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p]),
    "dio_shot_view_init": (None, [ctypes.c_void_p, ctypes.c_size_t]),
    "dio_shot_views_from_calibrations": (
        Status,
        [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_size_t, ctypes.c_void_p, ctypes.c_size_t],
    ),
    "dio_srgb_hex": (dio_rgb, [ctypes.c_uint32]),
    "dio_stage_create": (Status, [dio_model, ctypes.c_void_p, ctypes.c_void_p]),
    "dio_stage_destroy": (None, [dio_stage]),
    "dio_stage_get_bounds": (Status, [dio_stage, ctypes.c_uint32, ctypes.c_void_p, ctypes.c_void_p]),
    "dio_studio_create": (Status, [dio_gpu, ctypes.c_void_p]),
    "dio_version": (ctypes.c_char_p, []),
}
