// Choosing a point on each kind of light: the environment, punctual lights, and surfaces that emit.
import { Environment } from "diorama/pbr/environment";
import { lightAt } from "diorama/pbr/lights";
import { largest, PI, schlickWeight } from "diorama/pbr/microfacet";
import { basisAbout, CLEARCOAT_F0 } from "diorama/pbr/shading";
import { readLight } from "diorama/render/clusters";
import { MAP_EMISSIVE, readFactors } from "diorama/render/material_row";
import { environmentOf, tilted, upright } from "diorama/render/sky";
import { renderWords } from "diorama/render/tables";
import { coverAt } from "./cover";
import { shareUnderDecals } from "./decals";
import { reuse, Sequence } from "./random";
import {
    Emitter, HAS_HOOK, Hit, IS_BLENDED, IS_DOUBLE_SIDED, IS_MASKED, isSet, MAY_DISCARD, readEmitter, readInstance, records,
    trace,
} from "./scene";
import { isSphere, paintAt, Place, placeOf } from "./shapes";
import { cellDensity, COLUMNS, ROW_SHARES, ROWS, skyCell, skyDirection, skyRadiance } from "./sky";
import { sampleMap } from "./textures";
import { FAR } from "./traverse";
import { vertexTexel } from "banks";
import { HAS_HOOKED_EMITTERS, hookedEmitter } from "hook_steps";
import { HAS_COVER, HAS_DECALS } from "variant";

@group(0) @binding(9) var<storage> skyTable: array<f32>;

export struct LightSample {
    direction: vec3f,
    distance: f32, // that must be clear; 0 for a light that casts no shadow
    light: vec3f,  // radiance over the density
    density: f32,  // by solid angle; 0 for a light that no ray can hit
}

// ---- The environment ----

fn environment() -> Environment {
    return environmentOf(trace.environment, 0.0);
}

export fn skyAlong(direction: vec3f) -> vec3f {
    return max(skyRadiance(trace.sky, environment(), upright(trace.environment, direction)), vec3f(0.0));
}

fn skyShares(first: u32, i: u32) -> vec2f {
    return vec2f(select(0.0, skyTable[first + max(i, 1u) - 1u], i > 0u), skyTable[first + i]);
}

// A position from 0 to 1 along `count` running shares, a power of 2, and the chance of its cell.
fn searchSky(first: u32, count: u32, u: f32) -> vec2f {
    var i = 0u;
    for (var step = count / 2u; step > 0u; step /= 2u) {
        i += select(0u, step, skyTable[first + i + step - 1u] <= u);
    }
    let shares = skyShares(first, i);
    return vec2f((f32(i) + min(reuse(u, shares.x, shares.y), 0.9999)) / f32(count), shares.y - shares.x);
}

export fn skyDensity(inWorld: vec3f) -> f32 {
    let direction = upright(trace.environment, inWorld);
    let cell = skyCell(environment(), direction);
    let row = skyShares(ROW_SHARES, cell.y);
    let column = skyShares(cell.y * COLUMNS, cell.x);
    return cellDensity((row.y - row.x) * (column.y - column.x), direction);
}

export fn sampleSky(u: vec2f) -> LightSample {
    let row = searchSky(ROW_SHARES, ROWS, u.y);
    let column = searchSky(u32(row.x * f32(ROWS)) * COLUMNS, COLUMNS, u.x);
    let direction = skyDirection(environment(), vec2f(column.x, row.x));
    let density = max(cellDensity(row.y * column.y, direction), 1e-20);
    let inWorld = tilted(trace.environment, direction);
    return LightSample(inWorld, FAR, skyAlong(inWorld) / density, density);
}

// ---- Punctual lights ----

export const LIGHT_TEXELS = 4u;
export const MOST_CANDIDATES = 32u;

// One light, in proportion to what it would give if nothing were in the way. Of many, only every nth is weighed.
export fn samplePunctual(position: vec3f, u: vec2f) -> LightSample {
    return samplePunctualInRound(position, u, 0u);
}

// The rounds from 1 on share the lights out between them. Round 0 has them all.
export fn samplePunctualInRound(position: vec3f, u: vec2f, round: u32) -> LightSample {
    let rounds = select(trace.shadowRounds, 1u, round == 0u);
    let stride = (trace.lightCount + MOST_CANDIDATES * rounds - 1u) / (MOST_CANDIDATES * rounds);
    let fromEye = position - trace.eye;
    var chosen: LightSample;
    var chosenWeight = 1.0;
    var isSun = false;
    var total = 0.0;
    var pick = u.x;
    for (var i = u32(u.y * f32(stride)) * rounds + max(round, 1u) - 1u; i < trace.lightCount; i += stride * rounds) {
        let texel = trace.lightTexel + i * LIGHT_TEXELS;
        let light = readLight(texel);
        let incidence = lightAt(light, fromEye);
        let weight = largest(incidence.illuminance);
        total += weight;
        let chance = weight / max(total, 1e-30);
        if pick < chance {
            let reach = select(distance(light.position, fromEye), FAR, light.isDirectional);
            let castsShadows = renderWords(texel + 3u).w != 0u;
            chosen = LightSample(incidence.toLight, select(0.0, reach, castsShadows), incidence.illuminance, 0.0);
            chosenWeight = weight;
            isSun = i == 0u && trace.sunRadius > 0.0;
        }
        pick = select(reuse(pick, chance, 1.0), reuse(pick, 0.0, chance), pick < chance);
    }
    if isSun {
        let turn = 2.0 * PI * fract(u.y * f32(stride));
        let offset = vec2f(cos(turn), sin(turn)) * sqrt(pick) * trace.sunRadius;
        chosen.direction = normalize(basisAbout(chosen.direction) * vec3f(offset, 1.0));
    }
    chosen.light *= total / chosenWeight * f32(stride);
    return chosen;
}

// ---- Surfaces ----

export fn emitterDensity(instance: u32, place: Place, direction: vec3f, distance: f32) -> f32 {
    let projected = place.areaScale * abs(dot(place.faceNormal, direction));
    return readEmitter(instance).density * distance * distance / max(projected, 1e-30);
}

// An emitter's record is its instance and the running share of the power.
fn chooseEmitter(u: f32) -> u32 {
    var low = 0u;
    var high = trace.emitterCount - 1u;
    while low < high {
        let middle = (low + high) / 2u;
        let isPast = bitcast<f32>(records[trace.emitterTexel + middle].y) <= u;
        low = select(low, middle + 1u, isPast);
        high = select(middle, high, isPast);
    }
    return records[trace.emitterTexel + low].x;
}

fn areaShare(emitter: Emitter, i: u32) -> f32 {
    let words = vertexTexel(emitter.areasTexel + i / 4u);
    let pair = select(words.xy, words.zw, isSet(i, 2u));
    return bitcast<f32>(select(pair.x, pair.y, isSet(i, 1u)));
}

fn pointOnMesh(instance: u32, u: vec2f) -> Hit {
    let emitter = readEmitter(instance);
    var low = 0u;
    var high = emitter.triangleCount - 1u;
    var shares = vec2f(0.0, 1.0);
    while low < high {
        let middle = (low + high) / 2u;
        let share = areaShare(emitter, middle);
        shares = select(vec2f(shares.x, share), vec2f(share, shares.y), share <= u.x);
        low = select(low, middle + 1u, share <= u.x);
        high = select(middle, high, share <= u.x);
    }
    let root = sqrt(reuse(u.x, shares.x, shares.y));
    return Hit(instance, emitter.firstTriangle + 3u * low, vec3f(1.0 - root, root * u.y, root * (1.0 - u.y)), 0.0);
}

fn pointOnSphere(instance: u32, u: vec2f) -> Hit {
    let y = 1.0 - 2.0 * u.x;
    let turn = 2.0 * PI * u.y - PI;
    let around = vec2f(cos(turn), sin(turn)) * sqrt(saturate(1.0 - y * y));
    return Hit(instance, 0u, normalize(vec3f(around.x, y, around.y)), 0.0);
}

// An instance by its power, and a point evenly over its mesh.
export fn sampleEmitter(position: vec3f, u: vec3f) -> LightSample {
    let index = chooseEmitter(u.z);
    let instance = readInstance(index);
    var hit = pointOnSphere(index, u.xy);
    if !isSphere(instance) {
        hit = pointOnMesh(index, u.xy);
    }
    let place = placeOf(hit, instance);
    let reach = max(distance(place.position, position), 1e-20);
    let direction = (place.position - position) / reach;
    let cosine = -dot(place.faceNormal, direction);
    var material = readFactors(instance.materialTexel).material;
    material.emissive *= sampleMap(instance, MAP_EMISSIVE, paintAt(hit, instance).uvs, vec2f(0.0)).rgb;
    if HAS_HOOKED_EMITTERS && isSet(instance.flags, HAS_HOOK) {
        material = hookedEmitter(hit, direction).material;
    }
    var light = material.emissive;
    light *= 1.0 - material.clearcoat * mix(CLEARCOAT_F0, 1.0, schlickWeight(abs(cosine)));
    if HAS_COVER && isSet(instance.flags, IS_MASKED | IS_BLENDED | MAY_DISCARD) {
        light *= coverAt(hit, instance, false).a;
    }
    if HAS_DECALS {
        light *= shareUnderDecals(hit, direction, Sequence(bitcast<u32>(u.x), 0u));
    }
    let density = max(emitterDensity(index, place, direction, reach), 1e-20);
    let isSeen = cosine > 0.0 || isSet(instance.flags, IS_DOUBLE_SIDED);
    // Both ends of the shadow ray are off their surfaces.
    let clear = max(reach * 0.9999 - 4.0 * place.margin / max(abs(cosine), 1e-3), 1e-30);
    return LightSample(direction, clear, select(vec3f(0.0), light / density, isSeen), density);
}
