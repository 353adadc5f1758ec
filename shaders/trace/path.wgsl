// A path, and what happens to it at each surface.
import { LAYER_DISPERSION, LAYER_TRANSMISSION } from "diorama/pbr/material";
import { largest, PI } from "diorama/pbr/microfacet";
import { emittedLight, hasLayer } from "diorama/pbr/shading";
import { dispersedIor } from "diorama/pbr/transmission";
import { fogDepth } from "diorama/render/fog";
import { readMedium } from "diorama/render/material_row";
import { Bsdf, evaluateBsdf, prepareBsdf, sampleBsdf, Scattering, Wall } from "./bsdf";
import { CAMERA_DIMENSIONS, cameraRay, depthOf, distanceFromEye } from "./camera";
import { wallTint } from "./cover";
import { applyDecals } from "./decals";
import { addFirstHit } from "./film";
import { emitterDensity, LightSample, sampleEmitter, samplePunctualInRound, sampleSky, skyAlong, skyDensity } from "./lights";
import { fly, strideAfter, thinned } from "./medium";
import { randomPair, reuse, Sequence } from "./random";
import {
    ADDS_LIGHT, Hit, IS_DECAL, IS_DOUBLE_SIDED, IS_SEEN, IS_UNLIT, IS_VOLUME, isSet, readInstance, RECEIVES_SHADOWS, trace,
} from "./scene";
import { SKY_NONE } from "./sky";
import { Surface, surfaceAt } from "./surface";
import { FAR, Ray } from "./traverse";
import { HAS_HOOKS, hookSurface } from "hook_steps";
import { HAS_DECALS, HAS_EMITTERS, HAS_SCATTERING, LAYERS } from "variant";

@group(0) @binding(10) var brdfTable: texture_2d<f32>;
@group(0) @binding(11) var brdfSampler: sampler;

const DIMENSIONS_PER_BOUNCE = 4u;
const SURE_BOUNCES = 3u;
const MOST_FLIGHTS = 1024u; // within volumes, for a whole path

export struct Path {
    ray: Ray,
    sequence: Sequence,
    throughput: vec3f, // zero once it has ended
    light: vec4f,
    bounces: u32,
    density: f32,      // of the ray's direction
    absorption: vec3f, // of the volume that it is in, for each unit of length
    isThroughGlass: bool, // it has done nothing else since the camera
    isSplit: bool,        // dispersion has left it one channel
    // With trace.shadowRounds, each path is followed by that many with the same first ray. These bring only the punctual
    // light of the first surface, which the whole path, whose round is 0, leaves out.
    round: u32,
    medium: vec4f, // as readMedium gives it, if it is in a volume
    flights: u32,
    scatterings: u32, // in a volume, since the last surface
}

// Light that arrives unless something is in the way.
export struct Shadow {
    ray: Ray,
    light: vec3f,
    isPunctual: bool,
}

export fn startPath(pixel: vec2u, sequence: Sequence, round: u32) -> Path {
    return Path(cameraRay(pixel, sequence), sequence, vec3f(1.0), vec4f(0.0), 0u, 0.0, vec3f(0.0), true, false, round,
        vec4f(0.0), 0u, 0u);
}

fn dimensionOf(path: Path, which: u32) -> u32 {
    return CAMERA_DIMENSIONS + path.bounces * DIMENSIONS_PER_BOUNCE + which;
}

// The power heuristic. Veach and Guibas, "Optimally Combining Sampling Techniques for Monte Carlo Rendering", 1995.
fn misWeight(own: f32, other: f32) -> f32 {
    let ratio = min(other / max(own, 1e-30), 1e15);
    return 1.0 / (1.0 + ratio * ratio);
}

// `bounces` is how many times this light has been scattered.
fn limited(light: vec3f, bounces: u32) -> vec3f {
    return light * select(1.0, min(trace.indirectLimit / max(largest(light), 1e-6), 1.0), bounces > 1u);
}

fn gather(path: ptr<function, Path>, radiance: vec3f) {
    (*path).light += vec4f(limited((*path).throughput * radiance, (*path).bounces), 0.0);
}

// One alpha cannot tint a transparent backdrop, so as in the rasterisers the colour is made exact over white.
fn showBackdrop(path: ptr<function, Path>) {
    let through = (*path).throughput;
    let page = through * (1.0 - trace.background.a);
    let clear = select(min(min(page.r, page.g), page.b), dot(page, vec3f(1.0 / 3.0)), (*path).isSplit);
    (*path).light += vec4f(through * trace.background.rgb + (page - clear) * trace.white, -clear);
}

// The share of the sky that the fog lets through to the camera.
fn skyClarity(direction: vec3f) -> f32 {
    return exp(-fogDepth(trace.fog, vec3f(0.0), direction, trace.farDistance));
}

export fn escape(path: ptr<function, Path>) {
    let direction = (*path).ray.direction;
    if (*path).bounces == 0u {
        // A later pass puts the backdrop here.
    } else if (*path).isThroughGlass && trace.glassShowsSky == 0u {
        showBackdrop(path);
    } else if trace.sky == SKY_NONE {
        gather(path, trace.ambient);
    } else {
        // Through glass the camera sees the backdrop: the sky behind its fog, with no ambient light.
        let sky = skyAlong(direction) * misWeight((*path).density, skyDensity(direction));
        gather(path, select(trace.ambient + sky, mix(trace.fog.color, sky, skyClarity(direction)), (*path).isThroughGlass));
    }
    (*path).throughput = vec3f(0.0);
}

// A mapped or smoothed normal can send a path into its own surface, which it then meets from behind that normal. It
// leaves by the face's normal, as it would from the flat round a real bump, and no light is lost.
fn seenNormal(normal: vec3f, faceNormal: vec3f, direction: vec3f) -> vec3f {
    return select(normal, faceNormal, dot(normal, direction) >= 0.0);
}

fn vertexAt(hit: Hit, path: Path) -> Surface {
    let direction = path.ray.direction;
    let isFirst = path.bounces == 0u;
    var vertex = hookSurface(surfaceAt(hit, direction), hit, direction);
    if HAS_DECALS {
        let chances = Sequence(path.sequence.seed + path.bounces, path.sequence.index);
        vertex = applyDecals(vertex, hit, direction, select(0u, IS_SEEN, isFirst), chances);
    }
    if !isFirst {
        vertex.material.normal = seenNormal(vertex.material.normal, vertex.place.faceNormal, direction);
        vertex.material.clearcoatNormal = seenNormal(vertex.material.clearcoatNormal, vertex.place.faceNormal, direction);
    }
    return vertex;
}

fn arriveFromCamera(path: ptr<function, Path>, vertex: Surface, hit: Hit, pixel: u32) {
    let position = vertex.place.position;
    let reach = distanceFromEye(position);
    let direction = (*path).ray.direction;
    let clear = exp(-fogDepth(trace.fog, position - trace.eye - direction * reach, direction, reach));
    (*path).light = vec4f(trace.fog.color * (1.0 - clear), 1.0);
    (*path).throughput = vec3f(clear);
    var flags = vertex.instance.flags;
    if HAS_DECALS && isSet(flags, ADDS_LIGHT) { // it hides nothing, so the surface under it decides
        flags = readInstance(hit.instance).flags;
    }
    let unlitShare = select(0.0, clear, isSet(flags, IS_UNLIT));
    let material = vertex.material;
    let shine = max(material.metallic, material.transmission) * (1.0 - smoothstep(0.1, 0.5, material.roughness));
    if (*path).round == 0u {
        addFirstHit(pixel, (*path).sequence.index == 0u, depthOf(position), vec2f(unlitShare, saturate(1.0 - shine)),
            saturate(material.baseColor.rgb), vec4f(material.normal, reach));
    }
}

fn disperses(vertex: Surface) -> bool {
    return isSet(vertex.instance.flags & LAYERS, LAYER_DISPERSION);
}

// With dispersion, what a wall refracts goes on as one channel of the three.
fn wallAt(vertex: Surface, path: Path) -> Wall {
    let material = vertex.material;
    var wall = Wall(isSet(vertex.instance.flags, IS_VOLUME), !vertex.isFront, material.ior,
        wallTint(vertex.instance, saturate(material.baseColor.rgb)));
    if disperses(vertex) {
        let channel = vec3f(vec3u(u32(randomPair(path.sequence, 2u).x * 3.0)) == vec3u(0u, 1u, 2u));
        wall.ior = dot(dispersedIor(material.ior, material.dispersion), channel);
        wall.tint *= channel * select(3.0, 1.0, path.isSplit);
    }
    return wall;
}

fn originFor(vertex: Surface, crosses: bool) -> vec3f {
    return vertex.place.position + vertex.place.faceNormal * select(vertex.place.margin, -vertex.place.margin, crosses);
}

fn goesThroughGlass(bsdf: Bsdf, scattering: Scattering) -> bool {
    return hasLayer(bsdf.shading, LAYER_TRANSMISSION) && (scattering.crosses || (bsdf.isWall && bsdf.eta < 1.0));
}

// KHR_materials_volume: Beer's law.
fn absorptionAfter(path: Path, vertex: Surface, crosses: bool) -> vec3f {
    if !crosses || !isSet(vertex.instance.flags, IS_VOLUME) {
        return path.absorption;
    }
    let material = vertex.material;
    let inside = -log(max(material.attenuationColor, vec3f(1e-30))) / material.attenuationDistance;
    return select(vec3f(0.0), inside, vertex.isFront);
}

// The ways to choose a direction, as bits.
const SKY = 1u;
const PUNCTUAL = 2u;
const EMITTER = 4u;
const MATERIAL = 8u;

fn chooseDirection(way: u32, path: Path, vertex: Surface, bsdf: Bsdf, spare: f32) -> LightSample {
    let u = randomPair(path.sequence, dimensionOf(path, select(1u, 2u, way == MATERIAL)));
    if way == SKY {
        return sampleSky(u);
    }
    if way == PUNCTUAL {
        return samplePunctualInRound(vertex.place.position, u, path.round);
    }
    if HAS_EMITTERS && way == EMITTER {
        return sampleEmitter(vertex.place.position, vec3f(u, randomPair(path.sequence, dimensionOf(path, 3u)).x));
    }
    return LightSample(sampleBsdf(bsdf, vec3f(u, spare)), FAR, vec3f(1.0), 0.0);
}

// A smooth wall would pass a punctual light to almost no path. So for light that a volume has scattered, it counts as a
// matte one, which passes the share that is not totally reflected.
fn diffuseExit(vertex: Surface, direction: vec3f) -> vec3f {
    let material = vertex.material;
    let share = max(material.transmission, material.diffuseTransmission) / max(material.ior * material.ior, 1.0);
    return wallTint(vertex.instance, saturate(material.baseColor.rgb)) * share * abs(dot(material.normal, direction)) / PI;
}

fn shadowFor(way: u32, chosen: LightSample, scattering: Scattering, path: Path, vertex: Surface, bsdf: Bsdf) -> Shadow {
    var light = path.throughput * scattering.value * chosen.light;
    var reach = chosen.distance;
    let isThroughGlass = goesThroughGlass(bsdf, scattering);
    if way == PUNCTUAL {
        // A shadow ray from where the path was last scattered has already brought this light through the glass.
        light *= f32(!isThroughGlass || path.isThroughGlass);
        if HAS_SCATTERING && isThroughGlass && path.scatterings > 0u && scattering.crosses {
            light = path.throughput * chosen.light * diffuseExit(vertex, chosen.direction);
        }
        reach *= f32(isSet(vertex.instance.flags, RECEIVES_SHADOWS));
    } else {
        let isBackdrop = way == SKY && isThroughGlass && path.isThroughGlass;
        let clarity = select(1.0, skyClarity(chosen.direction) * f32(trace.glassShowsSky), isBackdrop);
        light *= misWeight(chosen.density, scattering.density) * clarity;
    }
    if way != SKY && chosen.distance < FAR {
        light *= exp(-absorptionAfter(path, vertex, scattering.crosses) * chosen.distance);
    }
    let origin = originFor(vertex, scattering.crosses);
    let isBlocked = (dot(chosen.direction, vertex.place.faceNormal) < 0.0) != scattering.crosses && reach > 0.0;
    return Shadow(Ray(origin, 0.0, chosen.direction, reach), select(limited(light, path.bounces + 1u), vec3f(0.0), isBlocked),
        way == PUNCTUAL);
}

fn goOn(path: ptr<function, Path>, vertex: Surface, bsdf: Bsdf, direction: vec3f, scattering: Scattering, u: f32) {
    let isValid = scattering.density > 1e-20 && any(direction != vec3f(0.0));
    var throughput = select(vec3f(0.0), (*path).throughput * scattering.value / scattering.density, isValid);
    (*path).bounces++;
    if (*path).bounces >= SURE_BOUNCES {
        // Russian roulette. Arvo and Kirk, "Particle Transport and Image Synthesis", 1990.
        let chance = min(sqrt(largest(throughput)), 1.0);
        throughput = select(vec3f(0.0), throughput / chance, u < chance);
    }
    (*path).throughput = throughput;
    (*path).ray = Ray(originFor(vertex, scattering.crosses), 0.0, direction, FAR);
    (*path).density = scattering.density;
    (*path).absorption = absorptionAfter(*path, vertex, scattering.crosses);
    if HAS_SCATTERING && scattering.crosses && isSet(vertex.instance.flags, IS_VOLUME) {
        (*path).medium = select(vec4f(0.0), readMedium(vertex.instance.materialTexel), vertex.isFront);
    }
    (*path).scatterings = 0u;
    (*path).isThroughGlass &= goesThroughGlass(bsdf, scattering);
    (*path).isSplit |= disperses(vertex) && scattering.crosses;
}

// Weighs a sample of each kind of light and keeps one for the shadow ray, then takes the path's next direction. It is
// a loop so that the material's code is in the kernel once.
fn scatter(path: ptr<function, Path>, vertex: Surface, bsdf: Bsdf) -> Shadow {
    var u = randomPair((*path).sequence, dimensionOf(*path, 0u));
    var shadow: Shadow;
    var keptWeight = 1.0;
    var total = 0.0;
    var direction: vec3f;
    var scattering: Scattering;
    var ways = MATERIAL | select(0u, SKY, trace.sky != SKY_NONE) | select(0u, PUNCTUAL, trace.lightCount > 0u)
        | select(0u, EMITTER, HAS_EMITTERS && trace.emitterCount > 0u);
    if trace.shadowRounds > 0u && (*path).bounces == 0u {
        ways &= select(PUNCTUAL, ~PUNCTUAL, (*path).round == 0u);
    }
    for (; ways != 0u; ways &= ways - 1u) {
        let way = ways & (0u - ways);
        let chosen = chooseDirection(way, *path, vertex, bsdf, u.x);
        direction = chosen.direction;
        scattering = evaluateBsdf(bsdf, direction);
        if way != MATERIAL {
            let candidate = shadowFor(way, chosen, scattering, *path, vertex, bsdf);
            // The root leaves the lesser light a fair chance, since the greater may be hidden.
            let weight = sqrt(max(largest(candidate.light), 0.0));
            total += weight;
            let chance = weight / max(total, 1e-30);
            if u.x < chance {
                shadow = candidate;
                keptWeight = weight;
            }
            u.x = select(reuse(u.x, chance, 1.0), reuse(u.x, 0.0, chance), u.x < chance);
        }
    }
    shadow.light *= total / keptWeight;
    goOn(path, vertex, bsdf, direction, scattering, u.y);
    return shadow;
}

fn isInMedium(path: Path) -> bool {
    return HAS_SCATTERING && any(path.medium.rgb > vec3f(0.0));
}

// Whether the path is scattered before it gets to the hit. It then has a new ray.
export fn scattersOnTheWay(path: ptr<function, Path>, hit: Hit) -> bool {
    if !isInMedium(*path) {
        return false;
    }
    let ray = (*path).ray;
    (*path).flights++;
    let stride = strideAfter((*path).scatterings);
    let flight = fly(ray.direction, hit.distance, (*path).throughput, (*path).absorption / stride,
        thinned((*path).medium, stride), (*path).sequence, (*path).flights);
    (*path).throughput = flight.throughput * f32((*path).flights <= MOST_FLIGHTS);
    if flight.isScattered {
        (*path).ray = Ray(ray.origin + ray.direction * flight.distance, 0.0, flight.direction, FAR);
        (*path).density = 1e20; // no light was sampled from here, so what the ray meets counts in full
        (*path).isThroughGlass = false;
        (*path).scatterings++;
    }
    return flight.isScattered;
}

export fn interact(path: ptr<function, Path>, hit: Hit, pixel: u32) -> Shadow {
    let direction = (*path).ray.direction;
    let isFirst = (*path).bounces == 0u;
    let vertex = vertexAt(hit, *path);
    let flags = vertex.instance.flags;
    if isFirst {
        arriveFromCamera(path, vertex, hit, pixel);
    } else if (*path).isThroughGlass && trace.fog.density > 0.0 {
        let clear = exp(-fogDepth(trace.fog, (*path).ray.origin - trace.eye, direction, hit.distance));
        gather(path, trace.fog.color * (1.0 - clear));
        (*path).throughput *= clear;
    }
    if !isInMedium(*path) {
        (*path).throughput *= exp(-(*path).absorption * hit.distance);
    }
    if HAS_DECALS {
        (*path).throughput *= vertex.weight;
    }
    let bsdf = prepareBsdf(vertex.material, flags & LAYERS, -direction, wallAt(vertex, *path), isFirst, brdfTable,
        brdfSampler);

    var emitted = vec3f(0.0);
    if isSet(flags, IS_UNLIT) {
        emitted = vertex.material.baseColor.rgb * trace.unlitScale;
    } else if (HAS_EMITTERS || HAS_HOOKS || HAS_DECALS) && (vertex.isFront || isSet(flags, IS_DOUBLE_SIDED)) {
        let density = emitterDensity(hit.instance, vertex.place, direction, hit.distance);
        let isOnlyWay = isFirst || isSet(flags, IS_DECAL); // no shadow ray aims at a decal
        emitted = emittedLight(bsdf.shading) * select(misWeight((*path).density, density), 1.0, isOnlyWay);
    }
    gather(path, emitted);
    if isSet(flags, IS_UNLIT) || (*path).bounces == trace.maxBounces {
        (*path).throughput = vec3f(0.0);
        return Shadow();
    }
    return scatter(path, vertex, bsdf);
}
