// Cellular noise: each cell of the unit grid has one random point. Worley, "A Cellular Texture Basis Function", 1996.
import { pcg2d, pcg3d } from "./hash";

export struct VoronoiSample2 {
    f1: f32,     // the distance to the nearest point
    f2: f32,     // to the second nearest; f2 - f1 is 0 on a border
    cell: vec2i, // that has the nearest, for a seed
}

// It searches the 9 cells round the position.
export fn voronoi2d(position: vec2f) -> VoronoiSample2 {
    var found = VoronoiSample2(9.0, 9.0, vec2i());
    for (var i = 0; i < 9; i++) {
        let offset = vec2i(i % 3, i / 3) - 1;
        let cell = vec2i(floor(position)) + offset;
        let point = vec2f(offset) + vec2f(pcg2d(vec2u(cell)) >> vec2u(8u)) / 16777216.0;
        let d = distance(point, fract(position));
        found = VoronoiSample2(min(d, found.f1), clamp(d, found.f1, found.f2), select(found.cell, cell, d < found.f1));
    }
    return found;
}

export struct VoronoiSample3 {
    f1: f32,     // the distance to the nearest point
    f2: f32,     // to the second nearest; f2 - f1 is 0 on a border
    cell: vec3i, // that has the nearest, for a seed
}

// It searches the 27 cells round the position.
export fn voronoi3d(position: vec3f) -> VoronoiSample3 {
    var found = VoronoiSample3(9.0, 9.0, vec3i());
    for (var i = 0; i < 27; i++) {
        let offset = vec3i(i % 3, i / 3 % 3, i / 9) - 1;
        let cell = vec3i(floor(position)) + offset;
        let point = vec3f(offset) + vec3f(pcg3d(vec3u(cell)) >> vec3u(8u)) / 16777216.0;
        let d = distance(point, fract(position));
        found = VoronoiSample3(min(d, found.f1), clamp(d, found.f1, found.f2), select(found.cell, cell, d < found.f1));
    }
    return found;
}
