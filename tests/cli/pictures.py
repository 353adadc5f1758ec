"""Reads PNG, PFM and NumPy's files with nothing of Diorama's."""

import ast
import struct
import zlib
from dataclasses import dataclass


@dataclass
class Picture:
    width: int
    height: int
    pixels: list

    def at(self, x, y):
        return self.pixels[y * self.width + x]

    def box(self, wanted=lambda pixel: pixel[3] > 127):
        """Left, top, right and bottom edges round the wanted pixels, or None."""
        places = [divmod(index, self.width) for index, pixel in enumerate(self.pixels) if wanted(pixel)]
        if not places:
            return None
        rows, columns = zip(*places, strict=True)
        return min(columns), min(rows), max(columns) + 1, max(rows) + 1


def paeth(left, above, corner):
    return min((left, above, corner), key=lambda value: abs(left + above - corner - value))


PREDICTORS = [lambda *_: 0, lambda a, b, c: a, lambda a, b, c: b, lambda a, b, c: (a + b) // 2, paeth]


def read_png(path):
    data, at, packed = path.read_bytes(), 8, b""
    width, height, depth, kind = struct.unpack(">IIBB", data[16:26])
    assert data[:4] == b"\x89PNG" and (depth, kind) in [(8, 0), (16, 0), (8, 2), (8, 6)]
    while at < len(data):
        size, name = struct.unpack(">I4s", data[at : at + 8])
        packed += data[at + 8 : at + 8 + size] if name == b"IDAT" else b""
        at += size + 12
    step, stream = {0: depth // 8, 2: 3, 6: 4}[kind], zlib.decompress(packed)
    pixels, above = [], bytes(step * (width + 1))
    for start in range(0, len(stream), step * width + 1):
        predict, row = PREDICTORS[stream[start]], bytearray(bytes(step) + stream[start + 1 : start + 1 + step * width])
        for i in range(step, len(row)):
            row[i] = (row[i] + predict(row[i - step], above[i], above[i - step])) & 255
        samples = [row[i : i + step] for i in range(step, len(row), step)]
        pixels += [(*sample, 255)[:4] if kind else int.from_bytes(sample, "big") for sample in samples]
        above = row
    return Picture(width, height, pixels)


def read_npy(path):
    """A pixel of one channel is a number, as in a grey PNG."""
    data = path.read_bytes()
    end = 10 + struct.unpack("<H", data[8:10])[0]
    header = ast.literal_eval(data[10:end].decode())
    assert data[:8] == b"\x93NUMPY\1\0" and end % 64 == 0 and not header["fortran_order"]
    height, width, *channels = header["shape"]
    letter = {"<f4": "f", "<u4": "I", "|b1": "?"}[header["descr"]]
    pixels = list(struct.iter_unpack(f"<{channels[0] if channels else 1}{letter}", data[end:]))
    assert len(pixels) == width * height
    return Picture(width, height, pixels if channels else [value for (value,) in pixels])


def read_pfm(path):
    kind, size, scale, data = path.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    assert kind == b"PF" and float(scale) < 0
    pixels = list(struct.iter_unpack("<3f", data))
    return Picture(width, height, [pixels[y * width + x] for y in reversed(range(height)) for x in range(width)])


def write_pfm(path, width, height, color_at):
    rows = (color_at(x, y) for y in reversed(range(height)) for x in range(width))
    path.write_bytes(f"PF\n{width} {height}\n-1\n".encode() + b"".join(struct.pack("<3f", *color) for color in rows))
    return path
