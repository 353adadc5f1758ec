// Reading the cache of light: a hash table of cells in world space, which grow with their distance from the eye. Each
// holds the mean radiance that arrives at the surfaces in it that face one way, from all but punctual lights.
// Gautron, "Real-Time Ray-Traced Ambient Occlusion of Complex Scenes using Spatial Hashing", SIGGRAPH 2020.
import { hash } from "diorama/render/hash";
import { unpackColor } from "diorama/render/packed_color";
import { view } from "diorama/render/view";

// A cell's key, which is 0 for an empty slot, and then the fields of Cached.
export @group(0) @binding(19) var<storage> cache: array<vec4u>;

export const MOST_PROBES = 32u;
// Each surface is also in a cell this many levels coarser, which stands in for a cell with too few samples.
export const COARSE_LEVELS = 2;
// In samples. A cell that is seen needs many more than one which a wide lobe averages with others.
const TRUSTED_WEIGHT = 8.0;
const TRUSTED_WHEN_SEEN = 300.0;

export struct Cached {
    bounced: vec3f, // from surfaces
    sky: vec3f,     // straight from the sky
    skyShare: f32,  // of what the open sky would give
    weight: f32,    // how many samples it is worth
}

// Positions are relative to the eye. A cell is 2 to this power wide. A narrow view has small cells, but its light comes
// from all round, so they also grow away from its axis, fast enough for all of them to fit the table.
export fn levelAt(position: vec3f) -> i32 {
    let reach = select(length(position), 1.0, view.isOrthographic != 0u);
    let aside = length(cross(position, view.forward)) * sqrt(100.0 / f32(view.indirect.cacheMask));
    return i32(round(log2(max(max(reach * view.indirect.cellSize, aside), 1e-30))));
}

// The grid is shifted, since walls and floors like to lie at round numbers.
fn inCells(position: vec3f, level: i32) -> vec3f {
    return (position + view.indirect.cacheOrigin) * exp2(f32(-level)) + vec3f(0.371, 0.437, 0.293);
}

// The first slot to try, and the key.
fn nameOfCell(cell: vec3i, level: i32, normal: vec3f) -> vec2u {
    let facing = dot(vec3u(round(normal * 1.1) + 1.0), vec3u(1u, 3u, 9u));
    let words = vec4u(bitcast<vec3u>(cell), bitcast<u32>(level) * 27u + facing);
    let slot = hash(words.x + hash(words.y + hash(words.z + hash(words.w))));
    return vec2u(slot, hash(dot(words, vec4u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du, 0x27d4eb2fu))) | 1u);
}

export fn nameAt(position: vec3f, level: i32, normal: vec3f) -> vec2u {
    return nameOfCell(vec3i(floor(inCells(position, level))), level, normal);
}

fn findCell(name: vec2u) -> vec4u {
    for (var i = 0u; i < MOST_PROBES; i++) {
        let words = cache[(name.x + i) & view.indirect.cacheMask];
        if words.x == name.y || words.x == 0u {
            return words;
        }
    }
    return vec4u(0u);
}

// The columns are the bounced light with the weight in w, and the sky's light with its share. All are premultiplied.
fn weighedCell(name: vec2u, share: f32) -> mat2x4f {
    let words = findCell(name);
    let rest = unpack2x16float(words.w);
    let weight = share * rest.y;
    return mat2x4f(vec4f(unpackColor(words.y), 1.0) * weight, vec4f(unpackColor(words.z), rest.x) * weight);
}

fn readLevel(position: vec3f, level: i32, normal: vec3f, isSmooth: bool) -> mat2x4f {
    let place = inCells(position, level) - select(0.0, 0.5, isSmooth);
    var sum: mat2x4f;
    for (var i = 0u; i < select(1u, 8u, isSmooth); i++) {
        let corner = (vec3u(i) >> vec3u(0u, 1u, 2u)) & vec3u(1u);
        let shares = select(1.0 - fract(place), fract(place), corner != vec3u(0u));
        // A surface fills about half of the eight cells.
        let share = select(1.0, 2.0 * shares.x * shares.y * shares.z, isSmooth);
        sum += weighedCell(nameOfCell(vec3i(floor(place)) + vec3i(corner), level, normal), share);
    }
    return sum;
}

// For a point that `isSeen`, directly or in a mirror, eight cells are blended.
export fn cachedLight(position: vec3f, normal: vec3f, isSeen: bool) -> Cached {
    var sum: mat2x4f;
    let finest = levelAt(position);
    let trusted = select(TRUSTED_WEIGHT, TRUSTED_WHEN_SEEN, isSeen);
    for (var level = finest; level <= finest + COARSE_LEVELS && sum[0].w < trusted; level += COARSE_LEVELS) {
        let found = readLevel(position, level, normal, isSeen);
        let room = select(trusted - sum[0].w, found[0].w, level == finest);
        sum += found * saturate(room / max(found[0].w, 1e-9));
    }
    let mean = sum * (1.0 / max(sum[0].w, 1e-9));
    return Cached(mean[0].rgb / view.lightScale, mean[1].rgb / view.lightScale, mean[1].w, sum[0].w);
}
