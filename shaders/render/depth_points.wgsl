// The surface that a texture of the view's depth holds. Positions are relative to the eye.
import { unproject } from "./view";

export fn depthAt(depth: texture_2d<f32>, pixel: vec2i) -> f32 {
    return textureLoad(depth, clamp(pixel, vec2i(0), vec2i(textureDimensions(depth)) - 1), 0).r;
}

export fn positionAt(depth: texture_2d<f32>, pixel: vec2i) -> vec3f {
    return unproject(vec2f(pixel) + 0.5, textureDimensions(depth), depthAt(depth, pixel));
}

// How far the position moves in one step on the screen. Depth is linear across a triangle, so the side on which it runs
// straight is the side that the triangle continues on.
export fn stepAlongSurface(depth: texture_2d<f32>, pixel: vec2i, step: vec2i) -> vec3f {
    let here = depthAt(depth, pixel);
    let bendAhead = abs(here - 2.0 * depthAt(depth, pixel + step) + depthAt(depth, pixel + 2 * step));
    let bendBehind = abs(here - 2.0 * depthAt(depth, pixel - step) + depthAt(depth, pixel - 2 * step));
    let hasAhead = all(pixel + 2 * step < vec2i(textureDimensions(depth)));
    let hasBehind = all(pixel - 2 * step >= vec2i(0));
    let side = select(-1, 1, hasAhead && (bendAhead <= bendBehind || !hasBehind));
    return (positionAt(depth, pixel + step * side) - positionAt(depth, pixel)) * f32(side);
}
