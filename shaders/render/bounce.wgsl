// The colour of what blocks the sky, where the picture shows it. How much is blocked is known already, so these rays
// through the picture's depth only choose a colour, and one that goes astray costs little.
import { PI } from "diorama/pbr/microfacet";
import { alphaOf, basisAbout } from "diorama/pbr/shading";
import { visibilityOf } from "./occlusion";
import { blockMean, prepassPoint, PrepassPoint, prepassPosition, prepassSize } from "./prepass";
import { directionToEye, luminance, pixelSizeAt, unitOr, view } from "./view";

const RAYS = 4;
const STEPS = 12;
const BRIGHTEST = 8.0; // times white; so few rays would turn a highlight into speckles

@group(1) @binding(4) var picture: texture_2d<f32>;

// The light at `pixel` with a weight of 1, if the ray can have met that side of its surface.
fn lightOfHit(here: PrepassPoint, direction: vec3f, pixel: vec2i) -> vec4f {
    let there = prepassPoint(pixel);
    let rise = dot(unitOr(there.position - here.position, vec3f(0.0)), here.faceNormal);
    let light = textureLoad(picture, pixel, 0);
    let excess = max(luminance(light.rgb) * view.exposure / view.lightScale / BRIGHTEST, 1.0);
    return select(vec4f(0.0), vec4f(light.rgb / excess, light.a), rise > 0.02 && dot(there.faceNormal, direction) < 0.0);
}

// The steps lengthen, up to half of the view's height.
fn lightAlong(here: PrepassPoint, direction: vec3f, phase: f32) -> vec4f {
    let size = vec2f(prepassSize());
    let pixelSize = pixelSizeAt(here.position);
    let start = here.position + here.faceNormal * pixelSize;
    var before = 0.0;
    for (var i = 0; i < STEPS; i++) {
        let distance = pixelSize * pow(size.y / 2.0, (f32(i + 1) + phase) / f32(STEPS + 1));
        let point = start + direction * distance;
        let clip = view.viewProjection * vec4f(point, 1.0);
        if any(abs(clip.xy) >= vec2f(clip.w)) {
            break;
        }
        let pixel = vec2i((clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * size);
        let behind = dot(point - prepassPosition(pixel), view.forward);
        if behind > 0.0 && behind < 2.0 * (distance - before) + pixelSize {
            return lightOfHit(here, direction, pixel);
        }
        before = distance;
    }
    return vec4f(0.0);
}

// By the cosine, or by GGX's visible normals: Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps",
// 2023. Both start from an even spread over a cap of the sphere.
fn rayFor(here: PrepassPoint, isSpecular: bool, random: vec2f) -> vec3f {
    let basis = basisAbout(normalize(here.normal));
    let toEye = directionToEye(here.position) * basis;
    let stretch = vec3f(vec2f(alphaOf(here.roughness)), 1.0);
    let axis = select(vec3f(0.0, 0.0, 1.0), normalize(vec3f(toEye.xy, max(toEye.z, 0.01)) * stretch), isSpecular);
    let z = mix(1.0, -axis.z, random.x);
    let offset = axis + vec3f(vec2f(cos(2.0 * PI * random.y), sin(2.0 * PI * random.y)) * sqrt(1.0 - z * z), z);
    return basis * select(normalize(offset), reflect(-toEye, normalize(offset * stretch)), isSpecular);
}

// Each pixel of a 4 x 4 block takes other rays of one lattice. Alpha is the share of the blocked light that they found.
@fragment fn gathered(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let here = prepassPoint(vec2i(at.xy));
    let seen = visibilityOf(vec2i(at.xy));
    let blocked = mix(seen.blockedDiffuse, seen.blockedSpecular, here.specularShare);
    if !here.isPresent || blocked < 0.01 {
        return vec4f(0.0);
    }
    let cell = vec2u(at.xy) % 4u;
    var sum = vec4f(0.0);
    for (var ray = 0; ray < RAYS; ray++) {
        let index = f32(ray * 16) + f32(cell.x * 4u + (cell.y + cell.x) % 4u) + 0.5;
        let random = fract(index * vec4f(1.0 / f32(RAYS * 16), 0.618034, 0.754878, 0.569840));
        let direction = rayFor(here, random.z < here.specularShare, random.xy);
        if dot(direction, here.faceNormal) > 0.0 {
            sum += lightAlong(here, direction, random.w);
        }
    }
    return sum / (f32(RAYS) * max(blocked, 0.05));
}

@fragment fn smoothed(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let mean = blockMean(vec2i(at.xy), picture);
    return mean / max(mean.a, 1.0);
}
