// The first step of fog_light.wgsl in compute, with a thread for each cell.
import { lightOfCell } from "./fog_light";

@group(2) @binding(0) var result: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8) fn cs_main(@builtin(global_invocation_id) thread: vec3u) {
    if all(thread.xy < textureDimensions(result)) {
        textureStore(result, thread.xy, lightOfCell(thread.xy));
    }
}
