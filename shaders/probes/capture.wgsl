// From the G-buffer of a probe's six faces to its picture and its surfels (src/render/passes/probes/capture.h).
import { lightAt } from "diorama/pbr/lights";
import { PI } from "diorama/pbr/microfacet";
import { isInRange, readLight } from "diorama/render/clusters";
import { decodeSurface, StoredSurface } from "diorama/render/gbuffer";
import { LitPoint } from "diorama/render/lit_point";
import { luminance, unitOr, view } from "diorama/render/view";
import { directionOnFace, FACE_SIZE, FARTHEST, probeAt, probeCount, sightOf } from "./layout";
import {
    cellOfSurfel, directionOfSurfel, faceOfSurfel, gatherSurfels, skyLight, surfelAreas, surfelLights, surfelPlaces,
    SURFELS, SURFELS_ACROSS,
} from "./surfels";
import { shadowAt, skyIrradiance } from "features";

const SURFEL_SIZE = FACE_SIZE / SURFELS_ACROSS;
const BRIGHTEST = vec3f(60000.0);

struct Capture {
    position: vec3f,
    unit: f32,
    planes: vec2f, // near and far, in those units
    lightCount: u32,
    index: i32, // of the probe
}

@group(1) @binding(0) var<uniform> capture: Capture;
@group(1) @binding(1) var normalRoughness: texture_2d<f32>;
@group(1) @binding(2) var baseMetallic: texture_2d<f32>;
@group(1) @binding(3) var emissiveOcclusion: texture_2d<f32>;
@group(1) @binding(4) var depth: texture_2d<f32>;
@group(1) @binding(5) var directLight: texture_2d<f32>; // with the inverse of the distance
@group(1) @binding(9) var normals: texture_2d<f32>;
// These three have a texel for each surfel.
@group(1) @binding(6) var surfelDirectLights: texture_2d<f32>;
@group(1) @binding(7) var surfelAlbedos: texture_2d<f32>;
@group(1) @binding(8) var surfelIrradiances: texture_2d<f32>;
// These two as well, and they are this probe's own while the others are those of all probes.
@group(1) @binding(15) var ownPlaces: texture_2d<f32>;
@group(1) @binding(16) var ownAreas: texture_2d<f32>;
@group(1) @binding(17) var borrowedIrradiances: texture_2d<f32>;

fn surfaceAt(texel: vec2i) -> StoredSurface {
    return decodeSurface(textureLoad(normalRoughness, texel, 0), textureLoad(baseMetallic, texel, 0),
        textureLoad(emissiveOcclusion, texel, 0));
}

// It ends on the cube.
fn rayThrough(texel: vec2i) -> vec3f {
    return directionOnFace(texel.x / FACE_SIZE, (vec2f(texel % FACE_SIZE) + 0.5) * 2.0 / f32(FACE_SIZE) - 1.0);
}

// Every surface counts as matte, and returns what its glossy lobe would too.
fn albedoOf(surface: StoredSurface) -> vec3f {
    let albedo = mix(surface.material.baseColor.rgb, vec3f(1.0), 0.02 * (1.0 - surface.material.metallic));
    return select(vec3f(0.0), albedo, surface.isPresent && !surface.isUnlit);
}

// ---- Direct light ----

fn illuminanceAt(at: LitPoint) -> vec3f {
    var sum = vec3f(0.0);
    for (var i = 0u; i < capture.lightCount; i++) {
        let texel = view.lightTexel + 4u * i;
        if !isInRange(texel, at.position) {
            continue;
        }
        let incidence = lightAt(readLight(texel), at.position);
        var light = incidence.illuminance * max(dot(at.faceNormal, incidence.toLight), 0.0);
        if at.receivesShadows && any(light > vec3f(0.0)) {
            light *= shadowAt(texel, at, incidence.toLight);
        }
        sum += light;
    }
    return sum;
}

// The inverse of the depth in the probe's units, which is linear across a plane.
fn nearnessAt(texel: vec2i) -> f32 {
    let stored = textureLoad(depth, clamp(texel, vec2i(0), vec2i(6 * FACE_SIZE, FACE_SIZE) - 1), 0).r;
    return mix(1.0 / capture.planes.y, 1.0 / capture.planes.x, stored);
}

// Towards whichever neighbour on the same face goes on more evenly, and so is not across an edge.
fn slopeAlong(texel: vec2i, step: vec2i) -> f32 {
    let here = nearnessAt(texel);
    let ahead = nearnessAt(texel + step) - here;
    let behind = here - nearnessAt(texel - step);
    let bendAhead = abs(nearnessAt(texel + 2 * step) - here - 2.0 * ahead);
    let bendBehind = abs(here - nearnessAt(texel - 2 * step) - 2.0 * behind);
    let place = dot(texel % FACE_SIZE, step);
    return select(behind, ahead, place < 2 || (bendAhead < bendBehind && place < FACE_SIZE - 2)) * f32(FACE_SIZE) / 2.0;
}

// From the depth, since a map's bumps would falsify both the shadow and the area.
fn normalAt(texel: vec2i) -> vec3f {
    let slope = vec2f(slopeAlong(texel, vec2i(1, 0)), slopeAlong(texel, vec2i(0, 1)));
    let face = texel.x / FACE_SIZE;
    let ahead = directionOnFace(face, vec2f(0.0));
    let sideways = directionOnFace(face, slope) - ahead;
    return -unitOr(sideways + ahead * (nearnessAt(texel) - dot(sideways, rayThrough(texel))), ahead);
}

struct LitTexel {
    @location(0) light: vec4f, // with the inverse of the distance
    @location(1) normal: vec4f,
}

@fragment fn lightTexel(@builtin(position) at: vec4f) -> LitTexel {
    let texel = vec2i(at.xy);
    let surface = surfaceAt(texel);
    let ray = rayThrough(texel);
    if !surface.isPresent {
        return LitTexel(vec4f(0.0), vec4f(-normalize(ray), 0.0));
    }
    let offset = ray / nearnessAt(texel);
    let normal = normalAt(texel);
    // The depth is only so precise, and a point that lay just inside a wall would be lit from its other side.
    let position = capture.position + offset * (0.995 * capture.unit);
    let lit = illuminanceAt(LitPoint(position, -normalize(ray), normal, at.xy, surface.receivesShadows));
    let light = surface.material.emissive + albedoOf(surface) * lit * (view.lightScale / PI);
    return LitTexel(vec4f(min(light, BRIGHTEST), 1.0 / min(length(offset), FARTHEST)), vec4f(normal, 0.0));
}

// ---- Surfels ----

struct Reduced {
    @location(0) place: vec4f, // the inverse of the distance in x, and the share that is sky in w
    @location(1) area: vec4f,
    @location(2) directLight: vec4f, // with the solid angle
    @location(3) albedo: vec4f,
}

@fragment fn reduce(@builtin(position) at: vec4f) -> Reduced {
    let surfel = i32(at.x);
    let corner = cellOfSurfel(surfel) * SURFEL_SIZE + vec2i(faceOfSurfel(surfel) * FACE_SIZE, 0);
    var sum: Reduced;
    for (var i = 0; i < SURFEL_SIZE * SURFEL_SIZE; i++) {
        let texel = corner + vec2i(i % SURFEL_SIZE, i / SURFEL_SIZE);
        let ray = rayThrough(texel);
        let direction = normalize(ray);
        let solidAngle = 4.0 / f32(FACE_SIZE * FACE_SIZE) / (dot(ray, ray) * length(ray));
        let surface = surfaceAt(texel);
        let direct = textureLoad(directLight, texel, 0);
        let normal = textureLoad(normals, texel, 0).xyz;
        sum.place += vec4f(direct.a, 0.0, 0.0, f32(!surface.isPresent)) * solidAngle;
        sum.area += vec4f(normal * (solidAngle / max(-dot(normal, direction), 0.1)), 0.0);
        sum.directLight += vec4f(direct.rgb, 1.0) * solidAngle;
        sum.albedo += vec4f(albedoOf(surface), 0.0) * solidAngle;
    }
    let whole = sum.directLight.a;
    return Reduced(sum.place / whole, vec4f(sum.area.xyz, luminance(skyLight(directionOfSurfel(surfel)))),
        vec4f(sum.directLight.rgb / whole, whole), sum.albedo / whole);
}

struct Placed {
    @location(0) place: vec4f,
    @location(1) light: vec4f,
}

// The sky that shows through a window lights a room from where the window is. So sky takes the mean inverse distance of
// what is round it, which is still 0 in the open.
//
// The first guess at the bounced light is that of an integrating sphere: the mean light over one minus the mean albedo.
@fragment fn placeSurfel(@builtin(position) at: vec4f) -> Placed {
    let own = vec2i(at.xy);
    let direction = directionOfSurfel(own.x);
    var around = vec2f(0.0);
    var meanLight = vec3f(0.0);
    var meanAlbedo = vec3f(0.0);
    for (var i = 0; i < SURFELS; i++) {
        let place = textureLoad(surfelPlaces, vec2i(i, 0), 0);
        let direct = textureLoad(surfelDirectLights, vec2i(i, 0), 0);
        let share = direct.a / (4.0 * PI);
        around += vec2f(place.x, 1.0) * share * exp(8.0 * (dot(direction, directionOfSurfel(i)) - 1.0));
        meanLight += (direct.rgb + skyLight(directionOfSurfel(i)) * place.w) * share;
        meanAlbedo += textureLoad(surfelAlbedos, vec2i(i, 0), 0).rgb * share;
    }
    let place = textureLoad(surfelPlaces, own, 0);
    let direct = textureLoad(surfelDirectLights, own, 0);
    let nearness = max(place.x + place.w * around.x / around.y, 1.0 / FARTHEST);
    let bounced = textureLoad(surfelAlbedos, own, 0).rgb * meanLight / max(1.0 - meanAlbedo, vec3f(0.05));
    return Placed(vec4f(direction / nearness, place.w), vec4f(min(direct.rgb + bounced, BRIGHTEST), direct.a));
}

fn irradianceFrom(row: i32, place: vec3f, normal: vec3f, lightFactor: f32) -> vec3f {
    let found = gatherSurfels(row, lightFactor, place, normal, normal, 0.0).diffuse;
    return min(found.rgb + found.a * (skyIrradiance(normal) + view.ambient) * view.lightScale, BRIGHTEST);
}

// A probe that is much nearer to a surfel knows its light better, also what comes from round a corner. In w is how far
// it is trusted.
@fragment fn borrow(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let place = textureLoad(ownPlaces, vec2i(at.xy), 0);
    let normal = unitOr(textureLoad(ownAreas, vec2i(at.xy), 0).xyz, -normalize(place.xyz));
    let away = length(place.xyz) * capture.unit;
    let position = capture.position + place.xyz * capture.unit + normal * (0.05 * away);
    var best = 0;
    var trust = 0.0;
    for (var i = 0; i < probeCount(); i++) {
        let other = probeAt(i);
        let offered = sightOf(other, position, normal) * saturate(1.0 - distance(other.position, position) / away);
        if i != capture.index && !other.isOutdated && offered > trust {
            best = i;
            trust = offered;
        }
    }
    if trust == 0.0 {
        return vec4f(0.0);
    }
    let other = probeAt(best);
    return vec4f(irradianceFrom(best, (position - other.position) / other.unit, normal, other.lightFactor),
        saturate(3.0 * trust));
}

struct Bounced {
    @location(0) light: vec4f,
    @location(1) irradiance: vec4f, // over pi
}

// One of Jacobi's iterations on the radiosity of the surfels.
@fragment fn bounce(@builtin(position) at: vec4f) -> Bounced {
    let own = vec2i(at.xy);
    let place = textureLoad(surfelPlaces, own, 0).xyz;
    let normal = unitOr(textureLoad(surfelAreas, own, 0).xyz, -normalize(place));
    let borrowed = textureLoad(borrowedIrradiances, own, 0);
    let irradiance = mix(irradianceFrom(0, place + normal * (0.05 * length(place)), normal, 1.0), borrowed.rgb,
        borrowed.a);
    let direct = textureLoad(surfelDirectLights, own, 0);
    let light = direct.rgb + textureLoad(surfelAlbedos, own, 0).rgb * irradiance;
    return Bounced(vec4f(min(light, BRIGHTEST), direct.a), vec4f(irradiance, 1.0));
}

// ---- The probe's rows of the textures that are kept ----

struct Surfel {
    @location(0) place: vec4f,
    @location(1) area: vec4f,
    @location(2) light: vec4f,
}

@fragment fn keepSurfel(@builtin(position) at: vec4f) -> Surfel {
    let own = vec2i(i32(at.x), 0);
    return Surfel(textureLoad(surfelPlaces, own, 0), textureLoad(surfelAreas, own, 0),
        textureLoad(surfelLights, own, 0));
}

// Between the nearest four surfels of its face.
fn irradianceOfTexel(texel: vec2i) -> vec3f {
    let place = clamp((vec2f(texel % FACE_SIZE) + 0.5) / f32(SURFEL_SIZE) - 0.5, vec2f(0.0),
        vec2f(f32(SURFELS_ACROSS) - 1.001));
    var sum = vec3f(0.0);
    for (var i = 0; i < 4; i++) {
        let corner = vec2i(i & 1, i >> 1u);
        let cell = vec2i(place) + corner;
        let surfel = (texel.x / FACE_SIZE * SURFELS_ACROSS + cell.y) * SURFELS_ACROSS + cell.x;
        let weights = abs(vec2f(1 - corner) - fract(place));
        sum += textureLoad(surfelIrradiances, vec2i(surfel, 0), 0).rgb * weights.x * weights.y;
    }
    return sum;
}

@fragment fn keepPicture(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let texel = vec2i(i32(at.x), i32(at.y) % FACE_SIZE);
    if texel.x >= 6 * FACE_SIZE {
        let normal = directionOnFace(min(texel.y, 5), vec2f(0.0));
        return gatherSurfels(0, 1.0, vec3f(0.0), normal, normal, 0.0).diffuse;
    }
    let direct = textureLoad(directLight, texel, 0);
    return vec4f(min(direct.rgb + albedoOf(surfaceAt(texel)) * irradianceOfTexel(texel), BRIGHTEST), direct.a);
}
