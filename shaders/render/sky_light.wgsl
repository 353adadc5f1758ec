// The light of the environment, for variants that have one (src/render/draw/features.h).
import { environmentRadiance, reflectEnvironment, unrotated } from "diorama/pbr/environment";
import { Reflection, Shading } from "diorama/pbr/shading";
import { environmentOf, upright } from "./sky";
import { uprightShading } from "./sky_shading";
import { linearSampler, view } from "./view";

@group(0) @binding(5) var diffuseCube: texture_cube<f32>;
@group(0) @binding(6) var specularCube: texture_cube<f32>;
@group(0) @binding(7) var sheenCube: texture_cube<f32>;
@group(0) @binding(24) var wholeSpecularCube: texture_cube<f32>; // with the sun, where the others lack it

// A material with no sheen never reads the third cube, so another stands in for it, and saves a binding.
export fn reflectSky(shading: Shading) -> Reflection {
    return reflectEnvironment(uprightShading(shading, view.sky), environmentOf(view.sky, 0.0), diffuseCube,
        specularCube, specularCube, linearSampler);
}

export fn reflectSkyWithSheen(shading: Shading) -> Reflection {
    return reflectEnvironment(uprightShading(shading, view.sky), environmentOf(view.sky, view.sheenLevels), diffuseCube,
        specularCube, sheenCube, linearSampler);
}

// The radiance of a white matte surface that faces that way.
export fn skyIrradiance(normal: vec3f) -> vec3f {
    let direction = unrotated(environmentOf(view.sky, 0.0), upright(view.sky, normal));
    return textureSampleLevel(diffuseCube, linearSampler, direction, 0.0).rgb * view.sky.intensity;
}

export fn skyRadiance(direction: vec3f, roughness: f32) -> vec3f {
    return environmentRadiance(environmentOf(view.sky, 0.0), upright(view.sky, direction), roughness, specularCube,
        linearSampler);
}

export fn skyThroughGlass(direction: vec3f, roughness: f32) -> vec3f {
    return environmentRadiance(environmentOf(view.sky, 0.0), upright(view.sky, direction), roughness, wholeSpecularCube,
        linearSampler);
}
