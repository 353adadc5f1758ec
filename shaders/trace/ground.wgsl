// The kernel for grounds that show only shadows, which paths go through. It sums the light that reaches such a ground
// and the light that would if nothing were in the way, and the picture is darkened by their ratio.
// Heitz, Hill and McGuire, "Combining Analytic Direct Illumination and Stochastic Shadows", I3D 2018.
import { PI } from "diorama/pbr/microfacet";
import { basisAbout } from "diorama/pbr/shading";
import { MAP_BASE_COLOR, readFactors } from "diorama/render/material_row";
import { cosineDirection } from "./bsdf";
import { CAMERA_DIMENSIONS, cameraRay } from "./camera";
import { LightSample, samplePunctual, sampleSky, skyAlong, skyDensity } from "./lights";
import { firstSequence, randomPair, Sequence } from "./random";
import { indexInStrip, IS_SEEN, IS_SOLID, isInStrip, isSet, NO_INSTANCE, readInstance, RECEIVES_SHADOWS, trace } from "./scene";
import { castRay } from "./see_through";
import { paintAt, placeOf } from "./shapes";
import { SKY_NONE } from "./sky";
import { sampleMap } from "./textures";
import { FAR, Query, Ray, shadowQuery, traverse } from "./traverse";

// The light that arrives, the light that would, and the ground's alpha.
@group(2) @binding(0) var<storage, read_write> groundSums: array<vec4f>;

const PUNCTUAL = 0u;
const COSINE = 1u;
const SKY = 2u;

// The two ways that find the sky share it by the balance heuristic.
fn chooseLight(way: u32, position: vec3f, normal: vec3f, u: vec2f) -> LightSample {
    if way == PUNCTUAL {
        return samplePunctual(position, u);
    }
    var direction = basisAbout(normal) * cosineDirection(u);
    if way == SKY {
        direction = sampleSky(u).direction;
    }
    let density = max(dot(normal, direction) / PI, 1e-9);
    var light = select(vec3f(0.0), trace.ambient / density, way == COSINE);
    if trace.sky != SKY_NONE {
        light += skyAlong(direction) / (density + skyDensity(direction));
    }
    return LightSample(direction, FAR, light, density);
}

fn sampleGround(place: vec2u, sequence: Sequence) -> vec3f {
    let ray = cameraRay(place, sequence);
    let hit = traverse(ray, Query(false, false, true, false, IS_SEEN, sequence)).hit;
    if hit.instance == NO_INSTANCE || isSet(readInstance(hit.instance).flags, IS_SOLID) {
        return vec3f(0.0);
    }
    let instance = readInstance(hit.instance);
    let ground = placeOf(hit, instance);
    let normal = faceForward(ground.faceNormal, ray.direction, ground.faceNormal);
    var light = vec2f(0.0);
    for (var way = PUNCTUAL; way <= select(SKY, COSINE, trace.sky == SKY_NONE); way++) {
        let chosen = chooseLight(way, ground.position, normal, randomPair(sequence, CAMERA_DIMENSIONS + way));
        let open = chosen.light * max(dot(normal, chosen.direction), 0.0) * vec3f(0.2126, 0.7152, 0.0722);
        if any(open > vec3f(0.0)) {
            let shadow = Ray(ground.position + normal * ground.margin, 0.0, chosen.direction, chosen.distance);
            let found = castRay(shadow, shadowQuery(true));
            light += vec2f(dot(open, found.tint) * f32(found.hit.instance == NO_INSTANCE), dot(open, vec3f(1.0)));
        }
    }
    let paint = paintAt(hit, instance);
    let alpha = readFactors(instance.materialTexel).material.baseColor.a * paint.color.a
        * sampleMap(instance, MAP_BASE_COLOR, paint.uvs, vec2f(0.0)).a;
    return vec3f(min(light, vec2f(1e20)), saturate(alpha) * f32(isSet(instance.flags, RECEIVES_SHADOWS)));
}

@compute @workgroup_size(8, 8) fn cs_main(@builtin(global_invocation_id) thread: vec3u) {
    let place = vec2u(thread.x, thread.y + trace.firstRow);
    if !isInStrip(place) {
        return;
    }
    let pixel = indexInStrip(place);
    var sums = select(groundSums[pixel].xyz, vec3f(0.0), trace.firstSample == 0u);
    var sequence = firstSequence(place.y * trace.size.x + place.x, trace.seed, trace.firstSample);
    for (; sequence.index < trace.endSample; sequence.index++) {
        sums += sampleGround(place, sequence);
    }
    groundSums[pixel] = vec4f(sums, 0.0);
}
