// From a hit to the material there.
import { Material } from "diorama/pbr/material";
import { applyMaps } from "diorama/render/maps";
import { readFactors } from "diorama/render/material_row";
import { fetchMaps, MapSite } from "./map_source";
import { Hit, Instance, readInstance } from "./scene";
import { directionsAt, paintAt, Place, placeOf } from "./shapes";

export struct Surface {
    instance: Instance,
    place: Place, // with its normal on the side that is seen
    isFront: bool,
    material: Material,
    uvs: vec4f,
    isDiscarded: bool, // by its hook
    weight: f32, // of its light, if it stands for several decals that add up
}

// Before any hook, as a ray of that direction sees it.
export fn surfaceAt(hit: Hit, direction: vec3f) -> Surface {
    let instance = readInstance(hit.instance);
    var place = placeOf(hit, instance);
    let directions = directionsAt(hit, instance, place.faceNormal);
    let isFront = dot(place.faceNormal, direction) <= 0.0;
    let side = select(-1.0, 1.0, isFront);
    place.faceNormal *= side;

    let paint = paintAt(hit, instance);
    var factors = readFactors(instance.materialTexel);
    factors.material.baseColor *= paint.color;
    let site = MapSite(fetchMaps(instance, paint.uvs), instance.materialTexel, directions.normal, directions.tangent,
        side, place.edges, paint.uvEdges);
    return Surface(instance, place, isFront, applyMaps(factors, site, directions.normal * side), paint.uvs, false,
        1.0);
}
