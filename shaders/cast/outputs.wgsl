// Writing a pixel's outputs, which are dio_cast_output's.
import { HAS_COLORS, Hit, isSet, NO_INSTANCE, readInstance } from "diorama/trace/scene";
import { cornersOf, isSphere } from "diorama/trace/shapes";
import { Point } from "./point";
import { batch, Camera, readLabel, readObject } from "./table";
import { tally, VISIBLE } from "./tally";

export const COLOR = 0u;
export const FLOAT_COLOR = 1u;
const DEPTH = 2u;
const NORMAL = 3u;
const CAMERA_NORMAL = 4u;
const ALBEDO = 5u;
const ID = 6u;
const HIT = 7u;

@group(0) @binding(14) var<storage, read_write> pixels: array<u32>;

export fn wants(output: u32) -> bool {
    return isSet(batch.outputs, 1u << output);
}

export fn wantsMaterial() -> bool {
    return wants(NORMAL) || wants(CAMERA_NORMAL) || wants(ALBEDO);
}

export fn indexOf(thread: vec3u) -> u32 {
    return (thread.z * batch.rowCount + thread.y) * batch.size.x + thread.x;
}

// Writes the first `count` words, at a place that is counted in words from the output's start.
export fn store(output: u32, place: u32, count: u32, words: vec4u) {
    if !wants(output) {
        return;
    }
    let first = batch.offsets[output / 4u][output % 4u] + place;
    pixels[first] = words.x;
    if count > 1u {
        pixels[first + 1u] = words.y;
        pixels[first + 2u] = words.z;
    }
    if count > 3u {
        pixels[first + 3u] = words.w;
    }
}

fn storeVector(output: u32, index: u32, vector: vec3f) {
    store(output, index * 3u, 3u, vec4u(bitcast<vec3u>(vector), 0u));
}

fn storeHit(index: u32, hit: Hit) {
    var words = array<vec4u, 2>();
    if hit.instance != NO_INSTANCE && wants(HIT) && !isSphere(readInstance(hit.instance)) {
        let label = readLabel(hit.instance);
        let stride = select(2u, 3u, isSet(readInstance(hit.instance).flags, HAS_COLORS));
        let vertices = (cornersOf(hit.triangle) - label.firstVertex) / stride;
        words = array(vec4u(label.surfaceNumber, label.slot, vertices.xy), vec4u(vertices.z, bitcast<vec3u>(hit.at)));
    }
    store(HIT, index * 8u, 4u, words[0]);
    store(HIT, index * 8u + 4u, 4u, words[1]);
}

// All but the colours. The point is zeroed where there is no hit.
export fn storeTruth(camera: Camera, thread: vec3u, hit: Hit, point: Point) {
    let index = indexOf(thread);
    var object = 0u;
    var depth = 0.0;
    if hit.instance != NO_INSTANCE {
        object = readLabel(hit.instance).object;
        depth = camera.planes.x + hit.distance;
    }
    store(DEPTH, index, 1u, vec4u(bitcast<u32>(depth)));
    store(ID, index, 1u, vec4u(readObject(object).id));
    storeVector(NORMAL, index, point.material.normal);
    storeVector(CAMERA_NORMAL, index, point.material.normal * camera.axes * vec3f(1.0, batch.axesSign, batch.axesSign));
    storeVector(ALBEDO, index, point.material.baseColor.rgb);
    storeHit(index, hit);
    if batch.hasTallies != 0u && object != 0u {
        tally(camera, object, VISIBLE, vec2i(vec2u(thread.x, thread.y + batch.firstRow)));
    }
}
