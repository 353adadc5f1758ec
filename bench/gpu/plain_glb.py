"""Undoes EXT_meshopt_compression in a GLB, for a peer that cannot read it."""

import ctypes
import json
import shutil
import struct
from pathlib import Path
from typing import Any

EXTENSION = "EXT_meshopt_compression"
DECODERS = {"ATTRIBUTES": "VertexBuffer", "TRIANGLES": "IndexBuffer", "INDICES": "IndexSequence"}
FILTERS = {"OCTAHEDRAL": "FilterOct", "QUATERNION": "FilterQuat", "EXPONENTIAL": "FilterExp"}


def decode(library: ctypes.CDLL, packed: dict[str, Any], source: bytes) -> bytes:
    out = ctypes.create_string_buffer(packed["count"] * packed["byteStride"])
    shape = ctypes.c_size_t(packed["count"]), ctypes.c_size_t(packed["byteStride"])
    if library[f"meshopt_decode{DECODERS[packed['mode']]}"](out, *shape, source, ctypes.c_size_t(len(source))):
        raise ValueError("a compressed buffer view is damaged")
    if packed.get("filter") in FILTERS:
        library[f"meshopt_decode{FILTERS[packed['filter']]}"](out, *shape)
    return out.raw


def chunk(kind: bytes, content: bytes, padding: bytes) -> bytes:
    content += padding * (-len(content) % 4)
    return struct.pack("<I", len(content)) + kind + content


def write_plain_glb(source: Path, out: Path, environment: Path | None) -> None:
    """meshoptimizer's library is in `environment`, or else on the system's path."""
    whole = source.read_bytes()
    (text_size,) = struct.unpack_from("<I", whole, 12)
    document, binary = json.loads(whole[20 : 20 + text_size]), whole[28 + text_size :]
    if EXTENSION not in document.get("extensionsUsed", []):
        shutil.copyfile(source, out)
        return
    library = ctypes.CDLL(f"{environment}/lib/libmeshoptimizer.so" if environment else "libmeshoptimizer.so")
    plain = bytearray()
    for view in document["bufferViews"]:
        packed = view.get("extensions", {}).pop(EXTENSION, None)
        start, size = (packed or view).get("byteOffset", 0), (packed or view)["byteLength"]
        content = decode(library, packed, binary[start : start + size]) if packed else binary[start : start + size]
        view.update(buffer=0, byteOffset=len(plain))
        plain += content + bytes(-len(content) % 4)
    document["buffers"] = [{"byteLength": len(plain)}]
    for key in ("extensionsUsed", "extensionsRequired"):
        document[key] = [name for name in document.get(key, []) if name != EXTENSION]
    chunks = chunk(b"JSON", json.dumps(document).encode(), b" ") + chunk(b"BIN\0", bytes(plain), b"\0")
    out.write_bytes(b"glTF" + struct.pack("<II", 2, 12 + len(chunks)) + chunks)
