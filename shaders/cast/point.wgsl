// From a hit to the place and the material there, with maps filtered as a rasteriser filters them.
import { Material } from "diorama/pbr/material";
import { applyMaps } from "diorama/render/maps";
import { readFactors } from "diorama/render/material_row";
import { unitOr } from "diorama/render/view";
import { fetchMaps, MapSite } from "diorama/trace/map_source";
import { IS_BLENDED, isSet, readInstance, toWorld } from "diorama/trace/scene";
import {
    Directions, directionsAt, isSphere, largestOf, linearPart, paintAt, Place, placeOf,
} from "diorama/trace/shapes";
import { uvSteps } from "diorama/trace/textures";
import { Met } from "./objects";
import { batch, Camera, fromRest, toRest } from "./table";
import { treeTexel } from "banks";

export struct Point {
    flags: u32,
    position: vec3f,
    faceNormal: vec3f, // on the side that is seen
    margin: f32,
    material: Material,
    opacity: f32,
}

struct Geometry {
    place: Place,
    directions: Directions,
    meanScale: f32,
}

fn geometryOf(camera: Camera, met: Met) -> Geometry {
    let instance = readInstance(met.hit.instance);
    var place = placeOf(met.hit, instance);
    var directions = directionsAt(met.hit, instance, place.faceNormal);
    var whole = linearPart(toWorld(met.hit.instance));
    if met.moved != 0u {
        let rows = fromRest(camera, met.moved);
        let linear = linearPart(rows);
        let inverse = linearPart(toRest(camera, met.moved));
        let turned = place.faceNormal * inverse;
        place.position = vec4f(place.position, 1.0) * rows;
        place.faceNormal = normalize(turned);
        place.margin = 2.0 * place.margin / length(turned)
            + 1e-6 * (largestOf(place.position) + largestOf(vec3f(rows[0].w, rows[1].w, rows[2].w)));
        place.edges = linear * place.edges;
        directions = Directions(unitOr(directions.normal * inverse, place.faceNormal),
            vec4f(linear * directions.tangent.xyz, directions.tangent.w * sign(determinant(linear))));
        whole = linear * whole;
    }
    return Geometry(place, directions, (length(whole[0]) + length(whole[1]) + length(whole[2])) / 3.0);
}

// How the weights of the triangle's second and third corners change from one pixel to the next, across and down.
// Igehy, "Tracing Ray Differentials", SIGGRAPH 1999.
fn weightSteps(camera: Camera, triangle: u32, place: Place, direction: vec3f, pixelSize: vec2f) -> mat2x2f {
    let corner = bitcast<vec3f>(treeTexel(triangle).xyz);
    let size = max(largestOf(bitcast<vec3f>(treeTexel(triangle + 1u).xyz) - corner),
        largestOf(bitcast<vec3f>(treeTexel(triangle + 2u).xyz) - corner)); // by which the place's edges are divided
    let duals = mat2x3f(cross(place.edges[1], direction), cross(direction, place.edges[0]));
    let volume = dot(place.edges[0], duals[0]) * size;
    let scale = select(1.0 / volume, 0.0, abs(volume) < 1e-30);
    return mat2x2f(camera.axes[0] * duals * (pixelSize.x * scale), camera.axes[1] * duals * (pixelSize.y * scale));
}

export fn pointOf(camera: Camera, met: Met, direction: vec3f) -> Point {
    let instance = readInstance(met.hit.instance);
    let geometry = geometryOf(camera, met);
    let place = geometry.place;
    let directions = geometry.directions;
    let side = select(-1.0, 1.0, dot(place.faceNormal, direction) <= 0.0);
    let paint = paintAt(met.hit, instance);
    var factors = readFactors(instance.materialTexel);
    factors.material.baseColor *= paint.color;
    factors.material.thickness *= geometry.meanScale;

    let depth = select(dot(place.position - camera.eye, camera.axes[2]), 1.0, camera.isOrthographic);
    if !isSphere(instance) {
        let pixelSize = depth * batch.filterWidth / camera.focal;
        uvSteps = paint.uvEdges * weightSteps(camera, met.hit.triangle, place, direction, pixelSize);
    }
    let site = MapSite(fetchMaps(instance, paint.uvs), instance.materialTexel, directions.normal, directions.tangent,
        side, place.edges, paint.uvEdges);
    uvSteps = mat2x4f(); // cut-outs are met at their full size
    let material = applyMaps(factors, site, directions.normal * side);
    let opacity = select(1.0, saturate(material.baseColor.a), isSet(instance.flags, IS_BLENDED));
    return Point(instance.flags, place.position, place.faceNormal * side, place.margin, material, opacity);
}
