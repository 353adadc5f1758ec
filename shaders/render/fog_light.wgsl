// Fills the fog's volume (src/render/passes/fog_light.h), after Wronski, "Volumetric Fog: Unified Compute Shader Based
// Solution to Atmospheric Scattering", SIGGRAPH 2014. `lightOfCell` finds what each cell scatters towards the eye, and
// `addSlice` averages that from the eye outwards.
import { lightAt } from "diorama/pbr/lights";
import { isInRange, lightsNear, lightTexel, readLight } from "./clusters";
import { fogDepth, fogPhase } from "./fog";
import { ACROSS, SLICES, sliceCorner, sliceStart } from "./fog_volume";
import { shadowInAir } from "./shadows";
import { Sightline, sightlineThrough, view } from "./view";
import { skyIrradiance } from "features";
import { HAS_SHADOWS } from "variant";

struct Volume {
    cells: vec2u, // of one slice
    pixels: vec2f,
    overhead: u32, // the texel of a light from straight above, whose shadow is where the sky is hidden; 0 if none
}

export @group(1) @binding(0) var<uniform> volume: Volume;
@group(1) @binding(1) var cellLight: texture_2d<f32>;

const TAPS = 3u; // along each cell

fn sightlineOf(cell: vec2u) -> Sightline {
    return sightlineThrough((vec2f(cell) + 0.5) / vec2f(volume.cells));
}

fn visibility(light: u32, position: vec3f, toLight: vec3f) -> f32 {
    if !HAS_SHADOWS {
        return 1.0;
    }
    return shadowInAir(light, position, toLight);
}

// The phase function is taken to the first order, of which a cube of irradiance holds two thirds.
fn skyLight(ray: Sightline, span: vec2f) -> vec3f {
    let mean = (skyIrradiance(vec3f(1.0, 0.0, 0.0)) + skyIrradiance(vec3f(-1.0, 0.0, 0.0))
        + skyIrradiance(vec3f(0.0, 1.0, 0.0)) + skyIrradiance(vec3f(0.0, -1.0, 0.0))
        + skyIrradiance(vec3f(0.0, 0.0, 1.0)) + skyIrradiance(vec3f(0.0, 0.0, -1.0))) / 6.0;
    let ahead = 0.75 * view.fog.anisotropy * (skyIrradiance(ray.direction) - skyIrradiance(-ray.direction));
    var open = 1.0;
    if volume.overhead != 0u {
        open = visibility(volume.overhead, ray.start + ray.direction * mix(span.x, span.y, 0.5), vec3f(0.0));
    }
    return (view.ambient + max(mean + ahead, vec3f(0.0))) * open;
}

fn directionalLight(texel: u32, ray: Sightline, span: vec2f) -> vec3f {
    let light = readLight(texel);
    var open = 0.0;
    for (var tap = 0u; tap < TAPS; tap++) {
        let position = ray.start + ray.direction * mix(span.x, span.y, (f32(tap) + 0.5) / f32(TAPS));
        open += visibility(texel, position, -light.direction);
    }
    return light.intensity * fogPhase(view.fog, dot(ray.direction, -light.direction)) * open / f32(TAPS);
}

// The taps are at equal angles as the lamp sees them, which sums its inverse square exactly: Kulla and Fajardo,
// "Importance Sampling Techniques for Path Tracing in Participating Media", EGSR 2012.
fn lampLight(texel: u32, ray: Sightline, span: vec2f) -> vec3f {
    let light = readLight(texel);
    let nearest = dot(light.position - ray.start, ray.direction);
    if !isInRange(texel, ray.start + ray.direction * clamp(nearest, span.x, span.y)) {
        return vec3f(0.0);
    }
    // A cell stands for all the rays round its own, so a lamp that crosses it does not flash.
    let width = view.pixelSize * volume.pixels.y / f32(volume.cells.y) * select(span.y, 1.0, view.isOrthographic != 0u);
    let miss = ray.start + ray.direction * nearest - light.position;
    let gap = sqrt(dot(miss, miss) + 0.16 * width * width);
    let angles = atan((span - nearest) / gap);
    var sum = vec3f(0.0);
    for (var tap = 0u; tap < TAPS; tap++) {
        let along = gap * tan(mix(angles.x, angles.y, (f32(tap) + 0.5) / f32(TAPS)));
        let position = ray.start + ray.direction * clamp(nearest + along, span.x, span.y);
        let incidence = lightAt(light, position);
        let offset = light.position - position;
        sum += incidence.illuminance * dot(offset, offset) * fogPhase(view.fog, dot(ray.direction, incidence.toLight))
            * visibility(texel, position, incidence.toLight);
    }
    return sum * max(angles.y - angles.x, 0.0) / (f32(TAPS) * gap * (span.y - span.x));
}

fn sliceOf(texel: vec2u) -> u32 {
    return dot(texel / volume.cells, vec2u(1u, ACROSS));
}

// In alpha, the cell's optical depth.
export fn lightOfCell(texel: vec2u) -> vec4f {
    let cell = texel % volume.cells;
    let slice = f32(sliceOf(texel));
    let ray = sightlineOf(cell);
    let span = vec2f(sliceStart(slice), sliceStart(slice + 1.0));
    let pixel = (vec2f(cell) + 0.5) / vec2f(volume.cells) * volume.pixels;
    let list = lightsNear(pixel, ray.start + ray.direction * mix(span.x, span.y, 0.5));
    var sum = skyLight(ray, span);
    for (var i = 0u; i < list.count; i++) {
        let light = lightTexel(list, i);
        if readLight(light).isDirectional {
            sum += directionalLight(light, ray, span);
        } else {
            sum += lampLight(light, ray, span);
        }
    }
    let depth = fogDepth(view.fog, ray.start + ray.direction * span.x, ray.direction, span.y - span.x);
    // Half floats hold the logarithm for the thinnest fog too.
    return vec4f(min(sum * view.fog.albedo * view.lightScale, vec3f(65000.0)), log2(clamp(depth, 1e-12, 1e3)));
}

export struct Column {
    light: vec3f, // the mean so far
    opacity: f32,
}

export fn addSlice(column: Column, cell: vec2u, slice: u32) -> Column {
    let found = textureLoad(cellLight, sliceCorner(slice) * volume.cells + cell, 0);
    let depth = exp2(found.a);
    let share = (1.0 - column.opacity) * select(1.0 - exp(-depth), depth, depth < 1e-3);
    return Column(mix(column.light, found.rgb, share / (column.opacity + share)), column.opacity + share);
}

@fragment fn scatter(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return lightOfCell(vec2u(at.xy));
}

@fragment fn average(@builtin(position) at: vec4f) -> @location(0) vec4f {
    var column = Column(vec3f(0.0), 0.0);
    for (var slice = 0u; slice <= min(sliceOf(vec2u(at.xy)), SLICES - 1u); slice++) {
        column = addSlice(column, vec2u(at.xy) % volume.cells, slice);
    }
    return vec4f(column.light, 1.0);
}
