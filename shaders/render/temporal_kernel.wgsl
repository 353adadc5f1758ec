// Temporal anti-aliasing in compute, which a server's GPU runs many times faster than a fragment shader.
import { resolve, Resolved } from "./temporal_antialiasing";
import { upscale } from "./upscale";

@group(2) @binding(0) var nextHistory: texture_storage_2d<rgba16float, write>;
@group(2) @binding(1) var nextNotes: texture_storage_2d<rgba16float, write>;
@group(2) @binding(2) var light: texture_storage_2d<rgba16float, write>;

fn store(pixel: vec2u, resolved: Resolved) {
    textureStore(nextHistory, pixel, resolved.history);
    textureStore(nextNotes, pixel, resolved.notes);
    textureStore(light, pixel, resolved.light);
}

@compute @workgroup_size(8, 8) fn cs_main(@builtin(global_invocation_id) thread: vec3u) {
    if all(thread.xy < textureDimensions(light)) {
        store(thread.xy, resolve(vec2f(thread.xy) + 0.5));
    }
}

@compute @workgroup_size(8, 8) fn cs_upscale(@builtin(global_invocation_id) thread: vec3u) {
    if all(thread.xy < textureDimensions(light)) {
        store(thread.xy, upscale(vec2f(thread.xy) + 0.5));
    }
}
