// How the scene's environment is turned (src/render/input/environment.h).
import { Environment } from "diorama/pbr/environment";

export struct Sky {
    intensity: f32,
    rotationCos: f32,
    rotationSin: f32,
    specularLevels: f32,
    tilt: vec4f, // a quaternion that turns the environment's zenith to +Y
}

// It takes directions that `upright` has been applied to.
export fn environmentOf(sky: Sky, sheenLevels: f32) -> Environment {
    return Environment(sky.intensity, sky.rotationCos, sky.rotationSin, sky.specularLevels, sheenLevels);
}

fn rotated(q: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

// From a direction in the world, to the frame in which the environment's zenith is +Y.
export fn upright(sky: Sky, direction: vec3f) -> vec3f {
    return rotated(sky.tilt, direction);
}

// The other way.
export fn tilted(sky: Sky, direction: vec3f) -> vec3f {
    return rotated(vec4f(-sky.tilt.xyz, sky.tilt.w), direction);
}
