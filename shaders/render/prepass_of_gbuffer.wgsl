// Fills the prepass from a G-buffer, which saves drawing its surfaces twice. The velocity is that of a surface at rest.
import { decodeSurface } from "./gbuffer";
import { unpackDirection } from "./octahedron";
import { reflectancesOf } from "./reflectances";
import { NOTHING, velocityOf } from "./velocity";
import { directionToEye, unproject, view } from "./view";

@group(1) @binding(0) var normalRoughness: texture_2d<f32>;
@group(1) @binding(1) var baseMetallic: texture_2d<f32>;
@group(1) @binding(2) var shapes: texture_2d<f32>;
@group(1) @binding(3) var depth: texture_2d<f32>;
@group(2) @binding(0) var normals: texture_storage_2d<rgba16float, write>;
@group(2) @binding(1) var faceNormals: texture_storage_2d<rgba16float, write>;
@group(2) @binding(2) var reflectances: texture_storage_2d<rgba8unorm, write>;
@group(2) @binding(3) var velocities: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8) fn cs_main(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = thread.xy;
    let size = textureDimensions(depth);
    if any(pixel >= size) {
        return;
    }
    let surface = decodeSurface(textureLoad(normalRoughness, pixel, 0), textureLoad(baseMetallic, pixel, 0),
        vec4f(0.0));
    var texels = mat4x4f(vec4f(0.0), vec4f(0.0), vec4f(0.0), vec4f(0.0, 0.0, NOTHING, NOTHING));
    if surface.isPresent {
        let shape = textureLoad(shapes, pixel, 0);
        let position = unproject(vec2f(pixel) + 0.5, size, textureLoad(depth, pixel, 0).r);
        texels = mat4x4f(vec4f(surface.material.normal, surface.material.roughness),
            vec4f(unpackDirection(shape.xy), 1.0),
            vec4f(reflectancesOf(surface.material, directionToEye(position)), shape.zw),
            velocityOf(position, position + view.eyeShift));
    }
    textureStore(normals, pixel, texels[0]);
    textureStore(faceNormals, pixel, texels[1]);
    textureStore(reflectances, pixel, texels[2]);
    textureStore(velocities, pixel, texels[3]);
}
