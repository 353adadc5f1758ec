// The direct light that a point sends to the eye. The terms are those of render/lighting.wgsl, with rays for shadows.
import { reflectEnvironment, unrotated } from "diorama/pbr/environment";
import { Incidence, lightAt } from "diorama/pbr/lights";
import { emittedLight, prepareShading, reflectAmbient, reflectLight, Shading } from "diorama/pbr/shading";
import { isInRange, readLight } from "diorama/render/clusters";
import { tilted } from "diorama/render/sky";
import { sunlitShading, uprightShading } from "diorama/render/sky_shading";
import { renderWords } from "diorama/render/tables";
import { isSet, RECEIVES_SHADOWS } from "diorama/trace/scene";
import { FAR, lightLeft, Ray, shadowQuery } from "diorama/trace/traverse";
import { meetScene } from "./objects";
import { Point } from "./point";
import { batch, Camera, environmentOf } from "./table";
import { LAYERS } from "variant";

@group(2) @binding(0) var diffuseCube: texture_cube<f32>;
@group(2) @binding(1) var specularCube: texture_cube<f32>;
@group(2) @binding(2) var sheenCube: texture_cube<f32>;
@group(2) @binding(3) var brdfTable: texture_2d<f32>;
@group(2) @binding(4) var cubeSampler: sampler;

const LIGHT_TEXELS = 4u;

export fn shadingOf(point: Point, toEye: vec3f) -> Shading {
    return prepareShading(point.material, point.flags & LAYERS, toEye, brdfTable, cubeSampler);
}

fn surroundingLight(camera: Camera, shading: Shading) -> vec3f {
    let turned = uprightShading(shading, batch.sky);
    let sky = reflectEnvironment(turned, environmentOf(camera), diffuseCube, specularCube, sheenCube, cubeSampler);
    let ambient = reflectAmbient(shading);
    return sky.diffuse + sky.specular + (ambient.diffuse + ambient.specular) * batch.ambient;
}

struct Source {
    incidence: Incidence,
    reach: f32, // that must be clear; 0 if it casts no shadow
    radius: f32, // in radians
}

// The environment's sun follows the scene's lights.
fn sourceAt(camera: Camera, index: u32, position: vec3f) -> Source {
    if index == batch.lightCount {
        var back = environmentOf(camera);
        back.rotationSin = -back.rotationSin;
        let toSun = tilted(batch.sky, unrotated(back, batch.sunDirection));
        return Source(Incidence(toSun, batch.sunIlluminance * camera.environment.x), FAR, batch.sunRadius);
    }
    let texel = batch.lightTexel + index * LIGHT_TEXELS;
    if !isInRange(texel, position) {
        return Source();
    }
    let light = readLight(texel);
    let reach = select(distance(light.position, position) * 0.999, FAR, light.isDirectional);
    return Source(lightAt(light, position), reach * f32(renderWords(texel + 3u).w), 0.0);
}

fn shadowOf(camera: Camera, point: Point, source: Source) -> vec3f {
    let toLight = source.incidence.toLight;
    let origin = point.position + point.faceNormal * (point.margin * sign(dot(point.faceNormal, toLight)));
    let met = meetScene(camera, Ray(origin, 0.0, toLight, source.reach), shadowQuery(true));
    return lightLeft(met.hit, met.tint);
}

export fn reflectedLight(camera: Camera, point: Point, shading: Shading) -> vec3f {
    var sum = emittedLight(shading) + surroundingLight(camera, shading);
    let isShadowed = batch.hasShadows != 0u && isSet(point.flags, RECEIVES_SHADOWS);
    for (var i = 0u; i < batch.lightCount + u32(batch.sunRadius > 0.0); i++) {
        let source = sourceAt(camera, i, point.position);
        if !any(source.incidence.illuminance > vec3f(0.0)) {
            continue;
        }
        var lit = shading;
        if source.radius > 0.0 {
            lit = sunlitShading(shading, source.radius, true);
        }
        var light = source.incidence.illuminance * reflectLight(lit, source.incidence.toLight);
        if isShadowed && source.reach > 0.0 && any(light > vec3f(0.0)) {
            light *= shadowOf(camera, point, source);
        }
        sum += light;
    }
    return sum;
}
