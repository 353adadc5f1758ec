// From a hit to the geometry there.
import { PI } from "diorama/pbr/microfacet";
import { unitOr } from "diorama/render/view";
import { HAS_COLORS, Hit, IS_SPHERE, IS_TINTED, Instance, isSet, records, toMesh, toWorld } from "./scene";
import { treeTexel, vertexTexel } from "banks";
import { HAS_SPHERES, HAS_TINTS } from "variant";

export fn isSphere(instance: Instance) -> bool {
    return HAS_SPHERES && isSet(instance.flags, IS_SPHERE);
}

export fn largestOf(v: vec3f) -> f32 {
    return max(max(abs(v.x), abs(v.y)), abs(v.z));
}

export fn cornersOf(triangle: u32) -> vec3u {
    return vec3u(treeTexel(triangle).w, treeTexel(triangle + 1u).w, treeTexel(triangle + 2u).w);
}

fn floatsAt(corners: vec3u) -> mat3x4f {
    return mat3x4f(bitcast<vec4f>(vertexTexel(corners.x)), bitcast<vec4f>(vertexTexel(corners.y)),
        bitcast<vec4f>(vertexTexel(corners.z)));
}

// What a material's maps and colour need.
export struct Paint {
    uvs: vec4f,
    color: vec4f,
    uvEdges: mat2x4f,
}

export fn tintOf(instance: Instance) -> vec4f {
    if HAS_TINTS && isSet(instance.flags, IS_TINTED) {
        return max(bitcast<vec4f>(records[instance.mapsRecord - 1u]), vec4f(0.0));
    }
    return vec4f(1.0);
}

export fn paintAt(hit: Hit, instance: Instance) -> Paint {
    var paint: Paint;
    paint.color = tintOf(instance);
    if isSphere(instance) {
        let turn = atan2(hit.at.z, select(hit.at.x, 1e-12, abs(hit.at.x) < 1e-12)) / (2.0 * PI);
        paint.uvs = vec4f(fract(turn), acos(clamp(hit.at.y, -1.0, 1.0)) / PI, 0.0, 0.0);
        return paint;
    }
    let corners = cornersOf(hit.triangle);
    let uvs = floatsAt(corners + 1u);
    paint.uvs = uvs * hit.at;
    paint.uvEdges = mat2x4f(uvs[1] - uvs[0], uvs[2] - uvs[0]);
    if isSet(instance.flags, HAS_COLORS) {
        paint.color *= max(floatsAt(corners + 2u) * hit.at, vec4f(0.0));
    }
    return paint;
}

export struct Place {
    position: vec3f,
    faceNormal: vec3f, // of the front
    margin: f32,       // how far off the surface a ray must start, for rounding not to put it behind
    areaScale: f32,    // from the mesh's own area to the world's
    edges: mat2x3f,
}

export fn linearPart(rows: mat3x4f) -> mat3x3f {
    return transpose(mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz));
}

export fn placeOf(hit: Hit, instance: Instance) -> Place {
    var point = hit.at;
    var normal = hit.at;
    var reach = vec3f(4.0);
    var edges: mat2x3f;
    if !isSphere(instance) {
        let corners = mat3x3f(bitcast<vec3f>(treeTexel(hit.triangle).xyz), bitcast<vec3f>(treeTexel(hit.triangle + 1u).xyz),
            bitcast<vec3f>(treeTexel(hit.triangle + 2u).xyz));
        edges = mat2x3f(corners[1] - corners[0], corners[2] - corners[0]);
        point = corners[0] + edges * hit.at.yz;
        let size = max(max(largestOf(edges[0]), largestOf(edges[1])), 1e-30);
        reach = abs(point) + size;
        edges *= 1.0 / size;
        normal = unitOr(cross(edges[0], edges[1]), vec3f(0.0, 0.0, 1.0));
    }
    let world = toWorld(hit.instance);
    let linear = linearPart(world);
    let turned = normal * linearPart(toMesh(hit.instance));
    var place: Place;
    place.position = vec4f(point, 1.0) * world;
    place.faceNormal = normalize(turned);
    // The errors of the two spaces, each along its normal. Van Antwerpen, "Solving Self-Intersection Artifacts in
    // DirectX Raytracing", 2023.
    let worldReach = abs(place.position) + abs(vec3f(world[0].w, world[1].w, world[2].w));
    place.margin = 6e-7 * (dot(abs(normal), reach) / length(turned) + dot(abs(place.faceNormal), worldReach));
    place.areaScale = abs(determinant(linear)) * length(turned);
    place.edges = linear * edges;
    return place;
}

// The mesh's own normal and tangent, in world space.
export struct Directions {
    normal: vec3f,
    tangent: vec4f,
}

fn directionsOf(vertex: u32) -> mat2x4f {
    let words = vertexTexel(vertex);
    return mat2x4f(vec4f(unpack2x16snorm(words.x), unpack2x16snorm(words.y)),
        vec4f(unpack2x16snorm(words.z), unpack2x16snorm(words.w)));
}

export fn directionsAt(hit: Hit, instance: Instance, faceNormal: vec3f) -> Directions {
    var own = mat2x4f(vec4f(hit.at, 0.0), vec4f(-hit.at.z, 0.0, hit.at.x, -1.0));
    if !isSphere(instance) {
        let corners = cornersOf(hit.triangle);
        own = directionsOf(corners.x) * hit.at.x + directionsOf(corners.y) * hit.at.y
            + directionsOf(corners.z) * hit.at.z;
    }
    let linear = linearPart(toWorld(hit.instance));
    let handedness = select(1.0, -1.0, determinant(linear) < 0.0);
    return Directions(unitOr(own[0].xyz * linearPart(toMesh(hit.instance)), faceNormal),
        vec4f(linear * own[1].xyz, own[1].w * handedness));
}
