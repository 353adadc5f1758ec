// The kernel for lit fog. It adds the light that is scattered once into each camera ray: from the sky at one point, and
// from one punctual light at another.
import { Light, lightAt } from "diorama/pbr/lights";
import { largest } from "diorama/pbr/microfacet";
import { readLight } from "diorama/render/clusters";
import { fogDensityAt, fogDepth, fogPhase } from "diorama/render/fog";
import { hash } from "diorama/render/hash";
import { renderWords } from "diorama/render/tables";
import { CAMERA_DIMENSIONS, cameraRay } from "./camera";
import { addLight } from "./film";
import { LIGHT_TEXELS, LightSample, MOST_CANDIDATES, skyAlong } from "./lights";
import { scatteredDirection } from "./medium";
import { firstSequence, randomPair, reuse, Sequence } from "./random";
import { indexInStrip, IS_SEEN, IS_SOLID, isInStrip, NO_INSTANCE, trace } from "./scene";
import { castRay } from "./see_through";
import { SKY_NONE } from "./sky";
import { FAR, Query, Ray, shadowQuery } from "./traverse";

fn opacityAlong(ray: Ray, distance: f32) -> f32 {
    let depth = fogDepth(trace.fog, ray.origin - trace.eye, ray.direction, distance);
    return select(1.0 - exp(-depth), depth, depth < 1e-3);
}

// Where the fog has reached that opacity, by bisecting the logarithm.
fn distanceWith(opacity: f32, ray: Ray, reach: f32) -> f32 {
    var bounds = vec2f(log2(reach) - 40.0, log2(reach));
    for (var i = 0; i < 18; i++) {
        let middle = 0.5 * (bounds.x + bounds.y);
        bounds = select(vec2f(bounds.x, middle), vec2f(middle, bounds.y), opacityAlong(ray, exp2(middle)) < opacity);
    }
    return exp2(bounds.x);
}

// Light that is scattered at that distance along the camera's ray, if nothing is in the way of `source`.
struct Scattered {
    distance: f32,
    source: LightSample,
}

// From a direction in proportion to the phase function.
fn fromSky(ray: Ray, usual: Scattered, u: vec2f) -> Scattered {
    let direction = scatteredDirection(ray.direction, trace.fog.anisotropy, u);
    var light = trace.ambient;
    if trace.sky != SKY_NONE {
        light += skyAlong(direction);
    }
    return Scattered(usual.distance, LightSample(direction, FAR, light * usual.source.light, 0.0));
}

// A distance and its weight. Distances are at equal angles as the lamp sees them: Kulla and Fajardo, "Importance
// Sampling Techniques for Path Tracing in Participating Media", EGSR 2012.
fn nearLamp(light: Light, ray: Ray, reach: f32, u: f32) -> vec2f {
    let start = ray.origin - trace.eye;
    let nearest = dot(light.position - start, ray.direction);
    let gap = max(distance(start + ray.direction * nearest, light.position), 1e-4);
    let half = select(FAR, sqrt(max(light.range * light.range - gap * gap, 0.0)), light.range > 0.0);
    let angles = atan((clamp(nearest + vec2f(-half, half), vec2f(0.0), vec2f(reach)) - nearest) / gap);
    let along = gap * tan(mix(angles.x, angles.y, u));
    let at = clamp(nearest + along, 0.0, reach);
    let density = fogDensityAt(trace.fog, start + ray.direction * at);
    let share = (angles.y - angles.x) * (gap * gap + along * along) / gap;
    return vec2f(at, density * (1.0 - opacityAlong(ray, at)) * share);
}

// One light, in proportion to what it would give. Of many, only every nth is weighed.
fn fromLights(ray: Ray, reach: f32, usual: Scattered, u: vec3f) -> Scattered {
    let stride = (trace.lightCount + MOST_CANDIDATES - 1u) / MOST_CANDIDATES;
    var chosen: Scattered;
    var total = 0.0;
    var pick = u.x;
    for (var i = u32(u.y * f32(stride)); i < trace.lightCount; i += stride) {
        let texel = trace.lightTexel + i * LIGHT_TEXELS;
        let light = readLight(texel);
        var place = vec2f(usual.distance, usual.source.light.x);
        if !light.isDirectional {
            place = nearLamp(light, ray, reach, u.z);
        }
        let position = ray.origin - trace.eye + ray.direction * place.x;
        let incidence = lightAt(light, position);
        let given = incidence.illuminance * fogPhase(trace.fog, dot(ray.direction, incidence.toLight)) * place.y;
        total += largest(given);
        let chance = largest(given) / max(total, 1e-30);
        if pick < chance {
            let away = select(distance(light.position, position), FAR, light.isDirectional);
            let clear = select(0.0, away, renderWords(texel + 3u).w != 0u);
            chosen = Scattered(place.x, LightSample(incidence.toLight, clear, given / largest(given), 0.0));
        }
        pick = select(reuse(pick, chance, 1.0), reuse(pick, 0.0, chance), pick < chance);
    }
    chosen.source.light *= total * f32(stride);
    return chosen;
}

// The ray goes on through glass without bending.
fn sampleFog(place: vec2u, sequence: Sequence) -> vec3f {
    let ray = cameraRay(place, sequence);
    let chances = Sequence(hash(sequence.seed), sequence.index);
    let hit = castRay(ray, Query(false, true, true, false, IS_SOLID | IS_SEEN, chances)).hit;
    let misses = hit.instance == NO_INSTANCE;
    let reach = clamp(select(hit.distance, ray.far, misses), 1e-20, 1e7);
    let opacity = opacityAlong(ray, reach);
    let u = randomPair(sequence, CAMERA_DIMENSIONS);
    let usual = Scattered(distanceWith(u.x * opacity, ray, reach), LightSample(vec3f(), 0.0, vec3f(opacity), 0.0));
    var sum = vec3f(0.0);
    for (var way = 0u; way < 2u; way++) {
        let v = randomPair(sequence, CAMERA_DIMENSIONS + 1u + way);
        var chosen = fromSky(ray, usual, v);
        if way == 1u {
            chosen = fromLights(ray, reach, usual, vec3f(v, u.y));
        }
        let source = chosen.source;
        if any(source.light > vec3f(0.0)) {
            let position = ray.origin + ray.direction * chosen.distance;
            let found = castRay(Ray(position, 0.0, source.direction, source.distance), shadowQuery(true));
            sum += select(vec3f(0.0), source.light * found.tint, found.hit.instance == NO_INSTANCE);
        }
    }
    return sum * trace.fog.albedo * select(1.0, trace.foggedBackdrop, misses);
}

@compute @workgroup_size(8, 8) fn cs_main(@builtin(global_invocation_id) thread: vec3u) {
    let place = vec2u(thread.x, thread.y + trace.firstRow);
    if !isInStrip(place) {
        return;
    }
    let pixel = indexInStrip(place);
    var sequence = firstSequence(place.y * trace.size.x + place.x, trace.seed, trace.firstSample);
    for (; sequence.index < trace.endSample; sequence.index++) {
        addLight(pixel, vec4f(sampleFog(place, sequence), 0.0));
    }
}
