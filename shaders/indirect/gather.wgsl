// Samples the light that arrives at each point. A sample has a ray for the diffuse lobe, one for the specular lobe, and
// one towards a light. The surface that a ray meets is lit by one punctual light and by the cache.
import { fittedGgxAlbedo, ggx, PI, schlickWeight, unitOrZero } from "diorama/pbr/microfacet";
import { alphaOf, basisAbout } from "diorama/pbr/shading";
import { hash } from "diorama/render/hash";
import { directionToEye, distanceToEye, luminance, pixelSizeAt, view } from "diorama/render/view";
import { cosineDirection, reflectionDensity, visibleFacet } from "diorama/trace/bsdf";
import { LightSample } from "diorama/trace/lights";
import { randomPair, Sequence } from "diorama/trace/random";
import { NO_INSTANCE, trace } from "diorama/trace/scene";
import { FAR } from "diorama/trace/traverse";
import { cachedLight } from "./cache";
import { indexOf, Point, pointAt } from "./point";
import {
    aboveFace, chooseLight, choosePunctual, clearance, nearestHit, openSkyAlong, openSkyDensity, surfaceAt,
} from "./rays";
import { LobeSamples, PackedSamples, packSamples, Samples, unpackSamples } from "./samples";
import { work } from "./step";

@group(2) @binding(0) var<storage, read_write> gathered: array<PackedSamples>;

// The ways to choose a direction.
const COSINE = 0u;
const FACETS = 1u;
const LIGHT = 2u;

const MOST_MIRRORS = 2u;
// A rougher lobe that reflects less than this share of the light makes do with the diffuse lobe's ray.
const WIDE_ROUGHNESS = 0.55;
const MINOR_SHARE = 0.3;
// Not in a still, if the view's cosine is below this: the lobe is then so unlike the diffuse one that specks would stay.
const GRAZING = 0.35;

struct Receiver {
    point: Point,
    origin: vec3f,
    basis: mat3x3f,   // about the normal with its maps
    localView: vec3f,
    alpha: vec2f,
    specularAlbedo: f32,
    specularWay: u32,
}

// What comes from one direction.
struct Incoming {
    direction: vec3f,
    openSky: vec3f,
    skyClearance: vec3f,
    skyDensity: f32, // these two are of the way LIGHT
    emitterDensity: f32,
    emitted: vec3f,
    reflected: vec3f,
    distance: f32,
}

fn receiverAt(point: Point) -> Receiver {
    let toEye = directionToEye(point.position);
    // The rasteriser snaps corners to its grid, and may have drawn a simpler mesh.
    let lift = (point.faceNormal + toEye) * 0.2 * pixelSizeAt(point.position);
    let basis = basisAbout(normalize(point.normal + toEye * max(0.02 - dot(point.normal, toEye), 0.0)));
    let localView = toEye * basis;
    let albedo = fittedGgxAlbedo(localView.z, point.roughness);
    let isMinor = point.roughness > WIDE_ROUGHNESS && point.specularShare < MINOR_SHARE
        && (localView.z > GRAZING || work.mostSamples == 0u);
    return Receiver(point, trace.eye + point.position + lift, basis, localView, vec2f(alphaOf(point.roughness)),
        max(point.headOnShare * albedo.scale + albedo.bias, 1e-4), select(FACETS, COSINE, isMinor));
}

fn reflectedDirection(basis: mat3x3f, localView: vec3f, alpha: vec2f, u: vec2f) -> vec3f {
    return basis * reflect(-localView, visibleFacet(localView, alpha, u));
}

// Light that arrives unless something is in the way.
struct Pending {
    origin: vec3f,
    light: LightSample,
}

// Follows a ray to the sky or to a surface, by way of mirrors if it is part of a sharp picture. `out` gets all of the
// light but that of one punctual light.
fn follow(start: vec3f, isSharp: bool, sequence: Sequence, out: ptr<function, Incoming>) -> Pending {
    var origin = start;
    var direction = (*out).direction;
    var tint = vec3f(1.0);
    for (var mirrors = 0u; mirrors <= MOST_MIRRORS; mirrors++) {
        let hit = nearestHit(origin, direction, Sequence(hash(sequence.seed + mirrors), sequence.index));
        if mirrors == 0u {
            (*out).distance = hit.distance;
        }
        if hit.instance == NO_INSTANCE {
            if mirrors == 0u {
                (*out).skyClearance = vec3f(1.0);
            } else {
                (*out).reflected += tint * openSkyAlong(direction);
            }
            break;
        }
        let surface = surfaceAt(hit, direction);
        if mirrors == 0u {
            (*out).emitted = surface.emitted;
            (*out).emitterDensity = surface.emitterDensity;
        } else {
            (*out).reflected += tint * surface.emitted;
        }
        tint *= surface.albedo;
        let u = randomPair(sequence, 1u + mirrors);
        if !(isSharp && surface.isMirror && mirrors < MOST_MIRRORS) {
            let cached = cachedLight(surface.position - trace.eye, surface.faceNormal, isSharp);
            (*out).reflected += tint * (cached.bounced + cached.sky);
            var chosen = choosePunctual(surface, u);
            chosen.light *= tint;
            return Pending(surface.origin, chosen);
        }
        let basis = basisAbout(select(surface.normal, surface.faceNormal, dot(surface.normal, direction) >= 0.0));
        let mirrored = reflectedDirection(basis, -direction * basis, vec2f(alphaOf(surface.roughness)), u);
        direction = aboveFace(mirrored, surface.faceNormal);
        origin = surface.origin;
    }
    return Pending();
}

// Each way ends in one shadow ray, so that the kernel has the code for that once.
fn lookAlong(way: u32, at: Receiver, sequence: Sequence) -> Incoming {
    var incoming: Incoming;
    var pending: Pending;
    let u = randomPair(sequence, 0u);
    if way == LIGHT {
        pending = Pending(at.origin, chooseLight(at.origin, u, randomPair(sequence, 1u)));
        incoming.direction = pending.light.direction;
        let isAbove = dot(incoming.direction, at.point.faceNormal) > 0.0;
        pending.light.light *= f32(isAbove);
    } else {
        incoming.direction = select(basisAbout(at.point.smoothNormal) * cosineDirection(u),
            reflectedDirection(at.basis, at.localView, at.alpha, u), way == FACETS);
        let chosen = incoming.direction;
        incoming.direction = aboveFace(chosen, at.point.faceNormal);
        incoming.openSky = openSkyAlong(incoming.direction);
        incoming.skyDensity = openSkyDensity(incoming.direction);
        pending = follow(at.origin, way == FACETS && at.point.roughness < 0.25, sequence, &incoming);
        incoming.direction = chosen;
    }
    let clear = clearance(pending.origin, pending.light);
    if way != LIGHT {
        incoming.reflected += pending.light.light * clear;
    } else if pending.light.distance == FAR {
        incoming.openSky = pending.light.light;
        incoming.skyClearance = clear;
        incoming.skyDensity = pending.light.density;
    } else {
        incoming.emitted = pending.light.light * clear;
        incoming.emitterDensity = pending.light.density;
    }
    return incoming;
}

// `shape` is the lobe there, scaled to enclose 1, and `density` is of the lobe's own way to choose directions. That way
// and the way LIGHT share the lights by the balance heuristic.
fn lobeSample(incoming: Incoming, shape: f32, density: f32) -> LobeSamples {
    let weights = view.lightScale * shape / max(density + vec3f(incoming.skyDensity, incoming.emitterDensity, 0.0),
        vec3f(1e-9));
    let open = incoming.openSky * weights.x;
    let sky = open * incoming.skyClearance;
    let light = min(sky + incoming.emitted * weights.y + incoming.reflected * weights.z, vec3f(65000.0));
    return LobeSamples(vec4f(light, luminance(sky)), vec4f(open, 0.0));
}

fn specularShape(at: Receiver, local: vec3f) -> f32 {
    let fresnel = mix(at.point.headOnShare, 1.0, schlickWeight(dot(at.localView, unitOrZero(at.localView + local))));
    return select(0.0, fresnel * ggx(at.localView, local, at.alpha) * local.z / at.specularAlbedo, local.z > 0.0);
}

fn added(a: LobeSamples, b: LobeSamples) -> LobeSamples {
    return LobeSamples(a.arriving + b.arriving, a.open + b.open);
}

fn takeSample(at: Receiver, sequence: Sequence) -> Samples {
    var sample: Samples;
    for (var way = COSINE; way <= LIGHT; way += select(1u, 2u, at.specularWay == COSINE)) {
        let incoming = lookAlong(way, at, Sequence(hash(sequence.seed + way), sequence.index));
        let cosine = saturate(dot(incoming.direction, at.point.smoothNormal));
        if way != FACETS {
            let lobe = lobeSample(incoming, cosine / PI, cosine / PI);
            sample.diffuse = added(sample.diffuse, lobe);
            let sideways = (incoming.direction - at.point.smoothNormal * cosine) / max(cosine, 0.15);
            sample.shape += vec4f(sideways * luminance(lobe.arriving.rgb), 0.0);
        }
        if way == at.specularWay || way == LIGHT {
            let local = incoming.direction * at.basis;
            let density = select(cosine / PI, reflectionDensity(at.localView, local, at.alpha),
                at.specularWay == FACETS);
            sample.specular = added(sample.specular, lobeSample(incoming, specularShape(at, local), density));
        }
        if way == at.specularWay {
            sample.shape.w = incoming.distance / (incoming.distance + distanceToEye(at.point.position));
        }
        if way == COSINE {
            sample.enclosure = 1.0 - incoming.skyClearance.x;
        }
    }
    return sample;
}

fn foldLobe(mean: LobeSamples, sample: LobeSamples, share: f32) -> LobeSamples {
    let arriving = mix(mean.arriving, sample.arriving, share);
    let open = mix(mean.open.rgb, sample.open.rgb, share);
    let skyShare = arriving.w / max(luminance(open), 1e-20);
    let remainder = luminance(sample.arriving.rgb - skyShare * sample.open.rgb);
    return LobeSamples(arriving, vec4f(open, mix(mean.open.w, remainder * remainder, share)));
}

fn fold(mean: Samples, sample: Samples) -> Samples {
    let share = 1.0 / (mean.count + 1.0);
    return Samples(foldLobe(mean.diffuse, sample.diffuse, share), foldLobe(mean.specular, sample.specular, share),
        mix(mean.shape, sample.shape, share), mean.count + 1.0, mix(mean.enclosure, sample.enclosure, share));
}

// The 64 points of a tile share one sequence, in Morton order, so that the filter averages samples that are evenly
// spread. Ahmed and Wonka, "Screen-Space Blue-Noise Diffusion of Monte Carlo Sampling Error via Hierarchical Ordering
// of Pixels", SIGGRAPH Asia 2020.
fn sequenceAt(cell: vec2u, sample: u32) -> Sequence {
    let spread = (cell & vec2u(1u)) | ((cell & vec2u(2u)) << vec2u(1u)) | ((cell & vec2u(4u)) << vec2u(2u));
    let block = (sample >> work.blockBits) * 64u + spread.x + 2u * spread.y;
    let index = (block << work.blockBits) | (sample & ((1u << work.blockBits) - 1u));
    return Sequence(hash(cell.x / 8u + hash(cell.y / 8u)), index);
}

@compute @workgroup_size(8, 8) fn cs_main(@builtin(global_invocation_id) thread: vec3u) {
    let point = pointAt(vec2i(thread.xy));
    if !point.isPresent {
        return;
    }
    let index = indexOf(vec2i(thread.xy));
    var mean: Samples;
    var allotted = work.mostSamples;
    if work.mostSamples != 0u && work.firstSample != 0u {
        allotted = gathered[index].allotted;
        if work.firstSample >= allotted {
            return;
        }
        mean = unpackSamples(gathered[index]);
    }
    let at = receiverAt(point);
    for (var i = work.firstSample; i < work.endSample; i++) {
        mean = fold(mean, takeSample(at, sequenceAt(thread.xy, i)));
    }
    gathered[index] = packSamples(mean, allotted);
}
