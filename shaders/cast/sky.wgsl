// Finishes a sample where the environment is seen. It is a kernel apart because color.wgsl has all of WebGPU's 16
// textures.
import { environmentRadiance, equirectangularRadiance } from "diorama/pbr/environment";
import { upright } from "diorama/render/sky";
import { unitOr } from "diorama/render/view";
import { develop, sights } from "./film";
import { indexOf } from "./outputs";
import { BACKDROP_PANORAMA, batch, environmentOf, readCamera } from "./table";

@group(2) @binding(0) var wholeSpecularCube: texture_cube<f32>; // with the sun, where the others lack it
@group(2) @binding(1) var panorama: texture_2d<f32>;
@group(2) @binding(2) var skySampler: sampler;

@compute @workgroup_size(8, 8) fn cs_main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= batch.size.x || thread.y >= batch.rowCount {
        return;
    }
    let camera = readCamera(thread.z);
    let sight = sights[indexOf(thread)];
    let environment = environmentOf(camera);
    let direction = upright(batch.sky, unitOr(sight.direction, vec3f(0.0, 0.0, 1.0)));
    let blurred = environmentRadiance(environment, direction, sight.roughness, wholeSpecularCube, skySampler);
    let sharp = equirectangularRadiance(environment, direction, panorama, skySampler);
    develop(sight, camera, indexOf(thread), select(blurred, sharp, batch.backdrop == BACKDROP_PANORAMA), blurred);
}
