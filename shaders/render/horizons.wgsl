// Occlusion from the picture's own depth: Jimenez, Wu, Pesce and Jarabo, "Practical Real-Time Strategies for Accurate
// Indirect Occlusion", 2016.
import { PI } from "diorama/pbr/microfacet";
import { alphaOf, Shading, specularOcclusion } from "diorama/pbr/shading";
import { packOcclusion } from "./occlusion";
import { blockMean, prepassDepth, prepassPoint, PrepassPoint, prepassSize } from "./prepass";
import { directionToEye, pixelSizeAt, unitOr, unproject } from "./view";

const SLICES = 3;
const STEPS = 6;

@group(1) @binding(5) var<uniform> radius: vec4f; // in x; 0 is an eighth of the view's height
@group(1) @binding(4) var estimates: texture_2d<f32>;

// The cosine, from the view direction, of the highest thing within `reach` along `stride` pixels.
fn horizonCosine(here: PrepassPoint, pixel: vec2f, stride: vec2f, phase: f32, reach: f32, level: f32) -> f32 {
    let toEye = directionToEye(here.position);
    var highest = level;
    for (var i = 0; i < STEPS; i++) {
        let along = (f32(i) + phase) / f32(STEPS);
        let there = prepassPoint(vec2i(floor(pixel + stride * along * along + normalize(stride) * 1.5)));
        let offset = there.position - here.position;
        let direction = unitOr(offset, vec3f(0.0));
        // Rounding to a pixel moves a sample out of the slice, so the surface's own plane is excluded by its normal.
        if there.isPresent && dot(direction, here.faceNormal) > 0.05 {
            highest = max(highest, mix(level, dot(direction, toEye), saturate(2.5 - 2.5 * length(offset) / reach)));
        }
    }
    return highest;
}

// The cosine-weighted arc from the view direction to the angle h, for a normal at the angle n: the paper's equation 7.
fn arc(h: f32, n: f32) -> f32 {
    return cos(n) + 2.0 * h * sin(n) - cos(2.0 * h - n);
}

// Each pixel of a 4 x 4 block takes other slices, and `smoothed` averages the block.
@fragment fn estimated(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let here = prepassPoint(vec2i(at.xy));
    if !here.isPresent {
        return vec4f(1.0);
    }
    let cell = vec2u(at.xy) % 4u;
    let turn = f32(cell.x * 4u + (cell.y + cell.x) % 4u) / 16.0;
    let phase = (f32((cell.y * 3u + cell.x) % 4u) + 0.5) / 4.0;
    let pixelSize = pixelSizeAt(here.position);
    let height = f32(prepassSize().y);
    let reach = select(pixelSize * height / 8.0, radius.x, radius.x > 0.0);
    let toEye = directionToEye(here.position);
    var open = vec2f(0.0); // and what it would be with nothing near
    for (var slice = 0; slice < SLICES; slice++) {
        let angle = (f32(slice) + turn) * PI / f32(SLICES);
        let stride = vec2f(cos(angle), sin(angle)) * clamp(reach / pixelSize, 1.0, height);
        let aside = unproject(at.xy + stride, prepassSize(), prepassDepth(vec2i(at.xy))) - here.position;
        let across = unitOr(aside - toEye * dot(aside, toEye), vec3f(0.0));
        let normal = vec2f(max(dot(here.faceNormal, toEye), 1e-3), dot(here.faceNormal, across));
        let n = atan2(normal.y, normal.x);
        let ahead = acos(clamp(horizonCosine(here, at.xy, stride, phase, reach, -sin(n)), -1.0, 1.0));
        let behind = -acos(clamp(horizonCosine(here, at.xy, -stride, phase, reach, sin(n)), -1.0, 1.0));
        open += length(normal) * vec2f(arc(ahead, n) + arc(behind, n), arc(n + PI / 2.0, n) + arc(n - PI / 2.0, n));
    }
    return vec4f(open.x / open.y);
}

@fragment fn smoothed(@builtin(position) at: vec4f) -> @location(0) vec4u {
    let here = prepassPoint(vec2i(at.xy));
    let open = saturate(blockMean(vec2i(at.xy), estimates).r);
    var lobe: Shading;
    lobe.alpha = vec2f(alphaOf(here.roughness));
    lobe.localView.z = saturate(dot(here.normal, directionToEye(here.position)));
    return packOcclusion(vec2f(open, specularOcclusion(lobe, open)), here.position, here.normal);
}
