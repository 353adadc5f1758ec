// Decals for paths. Their cubes lie in the tree of instances with nothing in them for a ray to meet. A path takes the
// material of one of the decals at its hit, or of the surface under them, by the share that each has in the blend.
import { decalFade, decalTangent, decalUv, toDecalUv } from "diorama/render/decal_projection";
import { hash } from "diorama/render/hash";
import { applyMaps } from "diorama/render/maps";
import { readFactors } from "diorama/render/material_row";
import { fetchMaps, MapSite } from "./map_source";
import { randomPair, reuse, Sequence } from "./random";
import {
    ADDS_LIGHT, Hit, Instance, IS_DECAL, IS_PREMULTIPLIED, isSet, NO_INSTANCE, readInstance, REFUSES_DECALS, toMesh,
} from "./scene";
import { linearPart, tintOf } from "./shapes";
import { Surface, surfaceAt } from "./surface";
import { nextInstanceAround, startSearch } from "./traverse";
import { hookSurface } from "hook_steps";

fn fadeOn(decal: u32, under: Surface) -> f32 {
    let rows = toMesh(decal);
    return decalFade(vec4f(under.place.position, 1.0) * rows, transpose(linearPart(rows)), under.place.faceNormal);
}

// Of those that come before `end` and have all of the flags, the one that lies on top.
fn topDecal(under: Surface, end: u32, needs: u32) -> u32 {
    var top = NO_INSTANCE;
    startSearch();
    loop {
        let found = nextInstanceAround(under.place.position);
        if found == NO_INSTANCE {
            break;
        }
        let isHigher = found < end && (found > top || top == NO_INSTANCE);
        if isHigher && (readInstance(found).flags & needs) == needs && fadeOn(found, under) > 0.0 {
            top = found;
        }
    }
    return top;
}

// The point as it would be with the decal's material.
fn project(decal: u32, under: Surface) -> Surface {
    let instance = readInstance(decal);
    let rows = toMesh(decal);
    let normal = under.material.geometricNormal;
    let uvs = decalUv(vec4f(under.place.position, 1.0) * rows).xyxy;
    let steps = linearPart(rows) * under.place.edges;
    var factors = readFactors(instance.materialTexel);
    factors.material.baseColor *= tintOf(instance);
    let site = MapSite(fetchMaps(instance, uvs), instance.materialTexel, normal,
        decalTangent(transpose(linearPart(rows)), normal), 1.0, under.place.edges,
        mat2x4f(toDecalUv(steps[0]).xyxy, toDecalUv(steps[1]).xyxy));
    return Surface(instance, under.place, true, applyMaps(factors, site, normal), uvs, false, under.weight);
}

// What multiplies the decal's light, and the light from under it.
fn sharesOf(decal: Instance, alpha: f32, fade: f32) -> vec2f {
    let cover = alpha * fade;
    return vec2f(select(cover, fade, isSet(decal.flags, IS_PREMULTIPLIED)),
        select(1.0 - cover, 1.0, isSet(decal.flags, ADDS_LIGHT)));
}

export fn applyDecals(surface: Surface, hit: Hit, direction: vec3f, needs: u32, chances: Sequence) -> Surface {
    var shown = surface;
    var u = randomPair(Sequence(hash(chances.seed ^ 0x5bd1e995u), chances.index), 0u).x;
    var decal = NO_INSTANCE;
    while !isSet(shown.instance.flags, REFUSES_DECALS) {
        decal = topDecal(shown, decal, IS_DECAL | needs);
        if decal == NO_INSTANCE {
            break;
        }
        let painted = hookSurface(project(decal, shown), hit, direction);
        let shares = sharesOf(painted.instance, saturate(painted.material.baseColor.a),
            fadeOn(decal, shown) * f32(!painted.isDiscarded));
        let chance = shares.x / (shares.x + shares.y);
        let weight = shown.weight * (shares.x + shares.y);
        if u < chance {
            shown = painted; // which refuses all others
        }
        shown.weight = weight;
        u = reuse(u, chance, 1.0);
    }
    return shown;
}

// How much of a lamp's own light gets out, on average.
export fn shareUnderDecals(hit: Hit, direction: vec3f, chances: Sequence) -> f32 {
    let shown = applyDecals(surfaceAt(hit, direction), hit, direction, 0u, chances);
    return select(shown.weight, 0.0, isSet(shown.instance.flags, IS_DECAL));
}
