// The points at which light is gathered: the prepass's surface at every `stride`th pixel, row by row.
import { fromOctahedron, toOctahedron } from "diorama/render/octahedron";
import { view } from "diorama/render/view";

export struct Point {
    position: vec3f,
    normal: vec3f,       // with the material's maps
    smoothNormal: vec3f, // without them
    faceNormal: vec3f,
    roughness: f32,
    headOnShare: f32, // of the specular reflectance at a grazing angle
    specularShare: f32, // of all that it reflects
    openSky: vec2f,   // the luminance that each lobe would get from the sky with nothing in the way, scaled
    remoteness: f32,  // see velocity.wgsl
    isPresent: bool,
}

export struct PackedPoint {
    place: vec4u,
    rest: vec4u,
}

export @group(0) @binding(17) var<storage> points: array<PackedPoint>;

// The lowest bit of the face's normal says that there is a surface.
export fn packPoint(point: Point) -> PackedPoint {
    return PackedPoint(vec4u(bitcast<vec3u>(point.position), pack2x16snorm(toOctahedron(point.faceNormal)) | 1u),
        vec4u(pack2x16snorm(toOctahedron(point.normal)),
            pack4x8snorm(vec4f(toOctahedron(point.smoothNormal), point.roughness, sqrt(point.headOnShare))),
            pack2x16float(min(point.openSky, vec2f(65000.0))),
            pack2x16float(vec2f(point.remoteness, point.specularShare))));
}

export fn unpackPoint(packed: PackedPoint) -> Point {
    let bytes = unpack4x8snorm(packed.rest.y);
    let last = unpack2x16float(packed.rest.w);
    return Point(bitcast<vec3f>(packed.place.xyz), fromOctahedron(unpack2x16snorm(packed.rest.x)),
        fromOctahedron(bytes.xy), fromOctahedron(unpack2x16snorm(packed.place.w)), bytes.z, bytes.w * bytes.w, last.y,
        unpack2x16float(packed.rest.z), last.x, packed.place.w != 0u);
}

export fn isOnGrid(cell: vec2i) -> bool {
    return all(vec2u(cell) < view.indirect.size);
}

// Of the nearest point on the grid.
export fn indexOf(cell: vec2i) -> u32 {
    let inside = vec2u(clamp(cell, vec2i(0), vec2i(view.indirect.size) - 1));
    return inside.y * view.indirect.size.x + inside.x;
}

export fn pointAt(cell: vec2i) -> Point {
    var point = unpackPoint(points[indexOf(cell)]);
    point.isPresent &= isOnGrid(cell);
    return point;
}

// From 1, where `there` lies in the plane of the surface at `position`, to 0 at `tolerance` from it.
export fn planeWeight(position: vec3f, faceNormal: vec3f, there: Point, tolerance: f32) -> f32 {
    return select(0.0, saturate(1.0 - abs(dot(there.position - position, faceNormal)) / tolerance), there.isPresent);
}
