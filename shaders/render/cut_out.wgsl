// The base colour map of a masked material, read so that it covers the same share of a surface at any distance. Call it
// only in uniform control flow.
import { hash } from "./hash";
import { MapPoint, unpremultiplied, wrapped } from "./material_row";
import { view } from "./view";
import { baseColorSize, loadBaseColor } from "variant";

// Where a cut-out reads its alpha, in the full-size picture.
//
// A mip holds the mean alpha, and testing a mean against the cutoff loses the coverage: a fence that is a quarter wire
// has alpha 1/4 everywhere, and vanishes. So the map is divided into cells no larger than a pixel, and each cell takes
// the alpha of one point in it, chosen by a hash. The right share of the cells then passes any cutoff. The cells are
// fixed to the surface, so they do not flicker as it moves, and a regular pattern gives no moire. The hashing is after
// Wyman and McGuire, "Hashed Alpha Testing", I3D 2017.
fn alphaTestPoint(at: MapPoint) -> MapPoint {
    let texel = at.uv * at.size;
    let stepX = dpdx(texel);
    let stepY = dpdy(texel);
    let footprintArea = abs(stepX.x * stepY.y - stepX.y * stepY.x);
    let footprintWidth = footprintArea / max(max(length(stepX), length(stepY)), 1e-20);
    let level = floor(clamp(log2(max(footprintWidth, 1e-20)) + view.lodBias, 0.0, 16.0));
    let cell = floor(texel / exp2(level));
    let cellBits = bitcast<vec2u>(vec2i(cell));
    let bits = hash(cellBits.x + hash(cellBits.y + 0x9e3779b9u));
    let inCell = vec2f(vec2u(bits & 0xffffu, bits >> 16u)) / 65536.0;
    var point = at;
    point.uv = select(at.uv, (cell + inCell) * exp2(level) / at.size, level > 0.0 && at.hasMips);
    return point;
}

// Unlike mix, this is exact between equal texels, so that opaque ones pass a cutoff of 1.
fn lerp(a: vec4f, b: vec4f, weight: f32) -> vec4f {
    return a + (b - a) * weight;
}

// Filtered by hand, since some drivers filter a sample anisotropically even at an explicit mip.
fn fullSizeSample(at: MapPoint) -> vec4f {
    let size = vec2u(vec2f(baseColorSize()) * at.extent + 0.5);
    let texel = fract(wrapped(at)) * vec2f(size) - 0.5;
    let weight = select(fract(texel), step(vec2f(0.5), fract(texel)), at.isNearest);
    let high = vec2u(floor(texel) + 1.0);
    let low = min(high - 1u, size - 1u); // 0 - 1 wraps round to the last texel
    let next = high * vec2u(high != size);
    let top = lerp(loadBaseColor(low, at.layer), loadBaseColor(vec2u(next.x, low.y), at.layer), weight.x);
    let bottom = lerp(loadBaseColor(vec2u(low.x, next.y), at.layer), loadBaseColor(next, at.layer), weight.x);
    return lerp(top, bottom, weight.y);
}

// `filtered` is the map's ordinary sample, which gives the colour.
export fn cutOutSample(at: MapPoint, filtered: vec4f) -> vec4f {
    let tested = fullSizeSample(alphaTestPoint(at));
    // Where little is covered, an 8-bit mip rounds the colour away, and the tested point's own colour takes over.
    let color = unpremultiplied(at, filtered + tested * select(0.0, 1.0 / 64.0, at.isPremultiplied));
    return vec4f(color.rgb, tested.a);
}
