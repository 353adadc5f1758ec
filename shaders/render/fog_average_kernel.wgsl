// The second step of fog_light.wgsl in compute, with a thread for each column of cells.
import { addSlice, Column, volume } from "./fog_light";
import { SLICES, sliceCorner } from "./fog_volume";

@group(2) @binding(0) var result: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8) fn cs_main(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= volume.cells) {
        return;
    }
    var column = Column(vec3f(0.0), 0.0);
    for (var slice = 0u; slice < SLICES; slice++) {
        column = addSlice(column, thread.xy, slice);
        textureStore(result, sliceCorner(slice) * volume.cells + thread.xy, vec4f(column.light, 1.0));
    }
}
