// Temporal anti-aliasing in compute, which a server's GPU runs many times faster than a fragment shader.
import { resolve } from "./temporal_antialiasing";

@group(2) @binding(0) var nextHistory: texture_storage_2d<rgba16float, write>;
@group(2) @binding(1) var nextNotes: texture_storage_2d<rgba16float, write>;
@group(2) @binding(2) var light: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8) fn cs_main(@builtin(global_invocation_id) thread: vec3u) {
    if all(thread.xy < textureDimensions(light)) {
        let resolved = resolve(vec2f(thread.xy) + 0.5);
        textureStore(nextHistory, thread.xy, resolved.history);
        textureStore(nextNotes, thread.xy, resolved.notes);
        textureStore(light, thread.xy, resolved.light);
    }
}
