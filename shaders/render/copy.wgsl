// Copies a picture, which a server's GPU does many times faster in compute than by a command.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var colors: texture_storage_2d<rgba16float, write>;
@group(0) @binding(2) var depths: texture_storage_2d<r32float, write>;

@compute @workgroup_size(8, 8) fn copyColors(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < textureDimensions(source)) {
        textureStore(colors, id.xy, textureLoad(source, id.xy, 0));
    }
}

@compute @workgroup_size(8, 8) fn copyDepths(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < textureDimensions(source)) {
        textureStore(depths, id.xy, textureLoad(source, id.xy, 0));
    }
}
