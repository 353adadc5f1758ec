// The coarse grid of the view's pixels on which the probes' light is gathered.
import { PrepassPoint, prepassSize } from "diorama/render/prepass";
import { pixelSizeAt, view } from "diorama/render/view";

struct Grid {
    stride: i32, // in pixels
    historyFactor: f32, // from the last render's light to this one's; 0 if there was none
    pictureFactor: f32, // the same for its picture
    phase: f32, // from 0 to 1, and another in each render
}

export @group(1) @binding(4) var<uniform> grid: Grid;

// The first two have the light of surfaces, and in w the share of the open sky's light that arrives.
export struct Cell {
    @location(0) diffuse: vec4f,
    @location(1) glossy: vec4f,
    @location(2) guide: vec4f,
}

export fn cellsAcross() -> vec2i {
    return (vec2i(prepassSize()) + grid.stride - 1) / grid.stride;
}

export fn pixelOfCell(cell: vec2i) -> vec2i {
    return min(cell * grid.stride + grid.stride / 2, vec2i(prepassSize()) - 1);
}

// The height of the view there, or for a wide lens the distance. It sets the spacing of probes.
export fn extentAt(position: vec3f) -> f32 {
    let height = pixelSizeAt(position) * f32(prepassSize().y);
    return max(select(min(height, length(position)), height, view.isOrthographic != 0u), 1e-30);
}

// The normal, and a measure of the distance from the eye that half floats hold.
export fn packGuide(position: vec3f, normal: vec3f) -> vec4f {
    return vec4f(normal, log2(max(length(position), 1e-30)));
}

// Near 1 for a point of the same surface, and never quite 0.
export fn likeness(here: PrepassPoint, position: vec3f, normal: vec3f) -> f32 {
    let offPlane = dot(position - here.position, here.faceNormal) / (pixelSizeAt(here.position) * f32(grid.stride));
    let turn = 1.0 - dot(normal, here.smoothNormal);
    let difference = 1.0 + min(offPlane * offPlane, 1e4) + 20.0 * turn;
    return 1.0 / (difference * difference * difference);
}
