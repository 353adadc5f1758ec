// Running the material functions of hooks. What they are given lies before the instance's maps, as write_own_texels in
// src/render/scene/rays/records.c puts it.
import { isDiscarded } from "diorama/render/discard";
import { SurfacePoint } from "diorama/render/hook";
import { directionToEye, toScreen, view } from "diorama/render/view";
import { HAS_HOOK, Hit, isSet, readInstance, records, trace } from "./scene";
import { placeOf } from "./shapes";
import { Surface, surfaceAt } from "./surface";
import { ATTRIBUTES, Attributes, hookMaterial } from "hooks";

// By the bits, since a compiler may take every number to be finite.
fn isDirection(v: vec3f) -> bool {
    let sizes = bitcast<vec3u>(v) & vec3u(0x7fffffffu);
    return all(sizes < vec3u(0x7f800000u)) && any(sizes != vec3u(0u));
}

export fn applyHook(surface: Surface, hit: Hit, direction: vec3f) -> Surface {
    let instance = surface.instance;
    if !isSet(instance.flags, HAS_HOOK) {
        return surface;
    }
    let origin = records[instance.mapsRecord - 2u];
    let values = bitcast<vec4f>(records[instance.mapsRecord - 3u]);
    var attributes: Attributes;
    for (var i = 0u; i < ATTRIBUTES; i++) {
        attributes[i] = records[instance.mapsRecord - 4u - i];
    }
    let fromEye = surface.place.position - trace.eye;
    let point = SurfacePoint(surface.place.position - bitcast<vec3f>(origin.xyz), -direction, surface.uvs.xy,
        surface.uvs.zw, surface.isFront, origin.w, view.time, values, toScreen(fromEye), dot(fromEye, view.forward));
    var hooked = surface;
    isDiscarded = false;
    hooked.material = hookMaterial(((instance.flags & HAS_HOOK) >> 24u) - 1u, surface.material, point, attributes);
    hooked.isDiscarded = isDiscarded;
    // A normal that is made of derivatives, which are zero here, is that of the face.
    hooked.material.normal = select(surface.place.faceNormal, hooked.material.normal, isDirection(hooked.material.normal));
    return hooked;
}

export fn seenAlong(hit: Hit, direction: vec3f) -> Surface {
    return applyHook(surfaceAt(hit, direction), hit, direction);
}

// For its opacity, which must be the same for every ray.
export fn seenByCamera(hit: Hit) -> Surface {
    return seenAlong(hit, -directionToEye(placeOf(hit, readInstance(hit.instance)).position - trace.eye));
}
