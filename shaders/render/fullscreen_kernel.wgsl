// Runs a full-screen effect in compute, which a server's GPU does many times faster than in a fragment shader.
import { texelAt } from "effect";

@group(2) @binding(0) var result: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8) fn cs_main(@builtin(global_invocation_id) thread: vec3u) {
    let size = textureDimensions(result);
    if all(thread.xy < size) {
        textureStore(result, thread.xy, texelAt(vec2i(thread.xy), (vec2f(thread.xy) + 0.5) / vec2f(size)));
    }
}
