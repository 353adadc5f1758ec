// Feeds the cache of light. A few paths start from the camera, and every surface on them learns what the rest of the
// path brings it. A path's end reads the cache, so the bounces add up from one round to the next without limit.
import { PI } from "diorama/pbr/microfacet";
import { basisAbout } from "diorama/pbr/shading";
import { hash } from "diorama/render/hash";
import { luminance } from "diorama/render/view";
import { cosineDirection } from "diorama/trace/bsdf";
import { rayThrough } from "diorama/trace/camera";
import { LightSample } from "diorama/trace/lights";
import { randomPair, Sequence } from "diorama/trace/random";
import { IS_SEEN, IS_SOLID, NO_INSTANCE, readInstance, SHAPES_INDIRECT_LIGHT, trace } from "diorama/trace/scene";
import { isGlass } from "diorama/trace/cover";
import { castRay } from "diorama/trace/see_through";
import { FAR, Query, Ray } from "diorama/trace/traverse";
import { cachedLight, COARSE_LEVELS, levelAt, nameAt } from "./cache";
import { addSample, claimSlot } from "./cache_sums";
import {
    aboveFace, chooseLight, choosePunctual, clearance, openSkyAlong, openSkyDensity, Surface, surfaceAt,
} from "./rays";
import { work } from "./step";

const MOST_VERTICES = 6u;
const MOST_DETOURS = 4u;

// The light here is the mean radiance over the hemisphere, weighed by the cosine.
struct Vertex {
    slots: vec2u, // of its fine and its coarse cell
    albedo: vec3f,
    punctual: vec3f,
    emitters: vec3f,
    sky: vec3f,
    openSky: f32,
}

var<private> vertices: array<Vertex, MOST_VERTICES>;

// Lights a vertex with one punctual light, and one sample of the sky or of a surface that emits. The path's end
// has the second from the cache.
fn lightVertex(surface: Surface, sequence: Sequence, dimension: u32, isEnd: bool) -> Vertex {
    var vertex: Vertex;
    vertex.albedo = surface.albedo;
    for (var way = 0u; way < select(2u, 1u, isEnd); way++) {
        let u = randomPair(sequence, dimension + way);
        var chosen: LightSample;
        if way == 0u {
            chosen = choosePunctual(surface, u);
        } else {
            chosen = chooseLight(surface.position, u, randomPair(sequence, dimension + 2u));
            let cosineDensity = saturate(dot(chosen.direction, surface.faceNormal)) / PI;
            chosen.light *= cosineDensity / (cosineDensity + chosen.density);
        }
        let arriving = chosen.light * clearance(surface.origin, chosen);
        if way == 0u {
            vertex.punctual = arriving;
        } else if chosen.distance == FAR {
            vertex.sky = arriving;
            vertex.openSky = luminance(chosen.light);
        } else {
            vertex.emitters = arriving;
        }
    }
    return vertex;
}

fn claimSlots(surface: Surface) -> vec2u {
    let position = surface.position - trace.eye;
    let level = levelAt(position);
    return vec2u(claimSlot(nameAt(position, level, surface.faceNormal)),
        claimSlot(nameAt(position, level + COARSE_LEVELS, surface.faceNormal)));
}

// What the bounce from the last vertex finds of the sky and of emitters. lightVertex has sampled them too, so the two
// share them by the balance heuristic: Veach and Guibas, "Optimally Combining Sampling Techniques", SIGGRAPH 1995.
fn addBounce(last: u32, direction: vec3f, density: f32, isOpen: bool, met: Surface) {
    let sky = openSkyAlong(direction) * density / (density + openSkyDensity(direction));
    vertices[last].openSky += luminance(sky);
    vertices[last].sky += select(vec3f(0.0), sky, isOpen);
    vertices[last].emitters += met.emitted * density / (density + met.emitterDensity);
}

// `beyond` is the light that the surface after the last vertex reflects.
fn teachCells(count: u32, beyond: vec3f, seed: u32) {
    var reflected = beyond;
    for (var i = count; i > 0u; i--) {
        let vertex = vertices[i - 1u];
        let bounced = reflected + vertex.emitters;
        for (var level = 0u; level < 2u; level++) {
            let slot = select(vertex.slots.x, vertex.slots.y, level != 0u);
            addSample(slot, bounced, vertex.sky, vertex.openSky, seed + i);
        }
        reflected = vertex.albedo * (bounced + vertex.sky + vertex.punctual);
    }
}

@compute @workgroup_size(64) fn cs_main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= work.pathCount {
        return;
    }
    let sequence = Sequence(hash(work.round), thread.x);
    var ray = rayThrough(randomPair(sequence, 0u));
    var density = 0.0;
    var count = 0u;
    var beyond = vec3f(0.0);
    for (var turn = 0u; turn <= MOST_VERTICES + MOST_DETOURS; turn++) {
        let dimension = 1u + 4u * turn;
        let isFromCamera = count == 0u;
        // The camera's ray stops at all glass and blended surfaces, and at those that cast no shadow: they are lit too.
        let needs = select(SHAPES_INDIRECT_LIGHT, IS_SOLID | IS_SEEN, isFromCamera);
        let chances = Sequence(hash(sequence.seed + turn), sequence.index);
        let hit = castRay(ray, Query(false, !isFromCamera, turn == 0u, false, needs, chances)).hit;
        let isOpen = hit.instance == NO_INSTANCE;
        var surface: Surface;
        if !isOpen {
            surface = surfaceAt(hit, ray.direction);
        }
        if !isFromCamera {
            addBounce(count - 1u, ray.direction, density, isOpen, surface);
        }
        if isOpen {
            break;
        }
        let u = randomPair(sequence, dimension + 3u);
        // Half of the time it goes on to what the camera sees through the surface, or in it.
        let seesThrough = isGlass(readInstance(hit.instance));
        let takesDetour = (hash(thread.x + chances.seed) & 1u) == 0u && turn < MOST_DETOURS;
        if isFromCamera && takesDetour && (seesThrough || surface.isSmooth) {
            let mirrored = aboveFace(reflect(ray.direction, surface.normal), surface.faceNormal);
            ray = Ray(select(surface.origin, 2.0 * surface.position - surface.origin, seesThrough), 0.0,
                select(mirrored, ray.direction, seesThrough), FAR);
            continue;
        }
        var vertex = lightVertex(surface, sequence, dimension, count == work.pathVertices);
        if count == work.pathVertices {
            let cached = cachedLight(surface.position - trace.eye, surface.faceNormal, false);
            beyond = surface.albedo * (vertex.punctual + cached.bounced + cached.sky);
            break;
        }
        vertex.slots = claimSlots(surface);
        vertices[count] = vertex;
        count++;
        let local = cosineDirection(u);
        ray = Ray(surface.origin, 0.0, basisAbout(surface.faceNormal) * local, FAR);
        density = max(local.z, 1e-6) / PI;
    }
    teachCells(count, beyond, hash(thread.x + sequence.seed));
}
