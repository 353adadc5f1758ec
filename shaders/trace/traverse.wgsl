// Rays against the two levels of four-wide trees of src/render/scene/rays/bvh.h.
import { hash } from "diorama/render/hash";
import { coverAt, isGlass } from "./cover";
import { randomPair, Sequence } from "./random";
import {
    CASTS_SHADOWS, Hit, IS_BLENDED, IS_DOUBLE_SIDED, IS_MASKED, IS_SOLID, isSet, MAY_DISCARD, NO_INSTANCE, readInstance,
    toMesh, trace,
} from "./scene";
import { isSphere, largestOf } from "./shapes";
import { treeTexel } from "banks";
import { HAS_COVER, HAS_SPHERES, IS_DIRECT, STACK_SIZE } from "variant";

// What a child or an entry of the stack may be. Below LEAF it is a node's texel.
const LEAF = 0x80000000u;
const INSTANCE = 0xc0000000u;
const SPHERE = 0xfffffffcu;
const LEAVE_INSTANCE = 0xfffffffdu;
const DONE = 0xfffffffeu;
const NOTHING = 0xffffffffu;
const ADDRESS = 0x0fffffffu;

export const FAR = 1e30;

export struct Ray {
    origin: vec3f,
    near: f32,
    direction: vec3f,
    far: f32,
}

export struct Query {
    isShadow: bool,   // any hit will do
    passesGlass: bool, // without bending. A shadow is tinted by it.
    cullsBacks: bool, // of surfaces with one side
    wantsNearest: bool, // even of a shadow
    needs: u32,       // the flags that an instance must have to be met
    chances: Sequence, // decide which blended surfaces are there
}

export fn shadowQuery(isPunctual: bool) -> Query {
    return Query(true, isPunctual, false, false, IS_SOLID | select(0u, CASTS_SHADOWS, isPunctual), Sequence());
}

export struct Found {
    hit: Hit,
    tint: vec3f, // what a shadow ray that has no hit keeps
}

// What a shadow ray keeps. Direct3D's compiler would drop a `select` here, where a loop has left the tint constant.
export fn lightLeft(hit: Hit, tint: vec3f) -> vec3f {
    return tint * f32(hit.instance == NO_INSTANCE);
}

// A ray in the space of the tree that is being walked.
struct LocalRay {
    origin: vec3f,
    direction: vec3f,
    inverse: vec3f,
}

// Not in the function, where every ray would pay for clearing it.
var<private> stack: array<u32, STACK_SIZE>;
var<private> height: u32;

// With IS_DIRECT no chance is involved: a ray meets every layer that is further than this, however faint. A layer is a
// blended surface, or glass.
export var<private> layersBeyond: f32;

fn push(entry: u32) {
    stack[height] = entry;
    height++;
}

fn pop() -> u32 {
    height--;
    return stack[height];
}

fn localRay(origin: vec3f, direction: vec3f) -> LocalRay {
    let least = largestOf(direction) * 1e-15;
    return LocalRay(origin, direction, 1.0 / select(direction, vec3f(least), abs(direction) < vec3f(least)));
}

fn childAt(children: vec4u, key: u32) -> u32 {
    let pair = select(children.xy, children.zw, isSet(key, 2u));
    return select(pair.x, pair.y, isSet(key, 1u));
}

// Returns the nearest child that the ray meets, or NOTHING, and pushes the others. Boxes are bytes on a grid over the
// node, as in Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide BVHs",
// HPG 2017.
fn visitNode(node: u32, ray: LocalRay, near: f32, far: f32) -> u32 {
    let a = treeTexel(node);
    let b = treeTexel(node + 1u);
    let c = treeTexel(node + 2u);
    let children = treeTexel(node + 3u);
    let start = (bitcast<vec3f>(a.xyz) - ray.origin) * ray.inverse;
    let span = bitcast<vec3f>(vec3u(a.w, b.xy)) * ray.inverse;
    let isBackwards = ray.inverse < vec3f(0.0);
    let first = select(vec3u(b.zw, c.x), c.yzw, isBackwards);
    let last = select(c.yzw, vec3u(b.zw, c.x), isBackwards);
    let entry = max(max(unpack4x8unorm(first.x) * span.x + start.x, unpack4x8unorm(first.y) * span.y + start.y),
        max(unpack4x8unorm(first.z) * span.z + start.z, vec4f(near)));
    let exit = min(min(unpack4x8unorm(last.x) * span.x + start.x, unpack4x8unorm(last.y) * span.y + start.y),
        min(unpack4x8unorm(last.z) * span.z + start.z, vec4f(far)));
    // The allowance is that of Ize, "Robust BVH Ray Traversal", JCGT 2013.
    let keys = select(vec4u(NOTHING), (bitcast<vec4u>(entry) & vec4u(0x7ffffffcu)) | vec4u(0u, 1u, 2u, 3u),
        entry <= exit * 1.000001);

    let low = min(keys.xz, keys.yw);
    let high = max(keys.xz, keys.yw);
    let middle = vec2u(max(low.x, low.y), min(high.x, high.y));
    let sorted = vec4u(min(low.x, low.y), min(middle.x, middle.y), max(middle.x, middle.y), max(high.x, high.y));
    if sorted.w != NOTHING {
        push(childAt(children, sorted.w));
    }
    if sorted.z != NOTHING {
        push(childAt(children, sorted.z));
    }
    if sorted.y != NOTHING {
        push(childAt(children, sorted.y));
    }
    return select(childAt(children, sorted.x), NOTHING, sorted.x == NOTHING);
}

// Columns that shear space so that the ray is the z axis, and z is the distance along it.
fn shearFor(ray: LocalRay) -> mat3x3f {
    let size = abs(ray.direction);
    let isX = size.x >= size.y && size.x >= size.z;
    let axis = select(select(vec3f(0.0, 0.0, 1.0), vec3f(0.0, 1.0, 0.0), size.y >= size.z), vec3f(1.0, 0.0, 0.0), isX);
    let along = axis * ray.inverse;
    return mat3x3f(axis.yzx - along * dot(axis.yzx, ray.direction), axis.zxy - along * dot(axis.zxy, ray.direction), along);
}

// The corners' weights and the distance, which is negative for a miss.
// Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", JCGT 2013.
fn meetTriangle(corners: mat3x3f, origin: vec3f, shear: mat3x3f) -> vec4f {
    let a = (corners[0] - origin) * shear;
    let b = (corners[1] - origin) * shear;
    let c = (corners[2] - origin) * shear;
    // The products are compared and not subtracted: a fused multiply-add would round the two sides of an edge apart.
    let left = vec3f(c.x * b.y, a.x * c.y, b.x * a.y);
    let right = vec3f(c.y * b.x, a.y * c.x, b.y * a.x);
    let areas = abs(left - right);
    let total = areas.x + areas.y + areas.z;
    if !(all(left >= right) || all(left <= right)) || all(left == right) || total == 0.0 {
        return vec4f(-1.0);
    }
    let weights = areas / total;
    return vec4f(weights, dot(weights, vec3f(a.z, b.z, c.z)));
}

// The point of the unit sphere and the distance, where the ray enters or else where it leaves.
// Haines et al., "Precision Improvements for Ray/Sphere Intersection", Ray Tracing Gems 2019.
fn meetSphere(ray: LocalRay, leaves: bool) -> vec4f {
    let speed = length(ray.direction);
    let direction = ray.direction / speed;
    let ahead = -dot(ray.origin, direction);
    let closest = ray.origin + direction * ahead;
    let squared = 1.0 - dot(closest, closest);
    let halfChord = sqrt(max(squared, 0.0)) * select(-1.0, 1.0, leaves);
    return vec4f(normalize(closest + direction * halfChord), select(-1.0, (ahead + halfChord) / speed, squared > 0.0));
}

// Whether the surface is there for this ray. A shadow ray that goes through is tinted.
fn stops(hit: Hit, name: u32, flags: u32, query: Query, tint: ptr<function, vec3f>) -> bool {
    if !HAS_COVER {
        return true;
    }
    let instance = readInstance(hit.instance);
    if IS_DIRECT && !query.isShadow && (isGlass(instance) || isSet(flags, IS_BLENDED)) && hit.distance <= layersBeyond {
        return false;
    }
    let asGlass = query.passesGlass && isGlass(instance);
    if !asGlass && !isSet(flags, IS_MASKED | IS_BLENDED | MAY_DISCARD) {
        return true;
    }
    let cover = coverAt(hit, instance, asGlass);
    if IS_DIRECT && !query.isShadow {
        return cover.a >= 0.5 / 255.0;
    }
    var passing = mix(vec3f(1.0), cover.rgb, cover.a);
    // A ray along an edge meets both of its triangles.
    if !isSphere(instance) && any(hit.at < vec3f(1e-7)) {
        passing = sqrt(passing);
    }
    if query.isShadow {
        *tint *= passing;
        return all(*tint < vec3f(1e-4));
    }
    return randomPair(query.chances, hash(hit.instance) + name).x >= dot(passing, vec3f(1.0 / 3.0)) * 1.000001;
}

// Tests the first shape of a leaf, and returns what is left of the leaf, or NOTHING.
fn visitLeaf(leaf: u32, ray: LocalRay, near: f32, instance: u32, flags: u32, query: Query, found: ptr<function, Found>)
    -> u32 {
    var met: vec4f;
    var isBack: bool;
    var name = leaf; // differs between the layers of an instance, and does not depend on where they are stored
    var rest = NOTHING;
    let triangle = leaf & ADDRESS;
    if HAS_SPHERES && leaf >= SPHERE - 1u {
        isBack = leaf != SPHERE;
        met = meetSphere(ray, isBack);
        rest = select(SPHERE - 1u, NOTHING, isBack);
    } else {
        let corners = mat3x3f(bitcast<vec3f>(treeTexel(triangle).xyz), bitcast<vec3f>(treeTexel(triangle + 1u).xyz),
            bitcast<vec3f>(treeTexel(triangle + 2u).xyz));
        name = dot(bitcast<vec3u>(corners * vec3f(0.2, 0.3, 0.5)), vec3u(1u, 0x9e3779b9u, 0x85ebca6bu));
        met = meetTriangle(corners, ray.origin, shearFor(ray));
        isBack = query.cullsBacks && dot(cross(corners[1] - corners[0], corners[2] - corners[0]), ray.direction) > 0.0;
        rest = select(NOTHING, leaf - (ADDRESS + 1u) + 3u, leaf > (LEAF | ADDRESS));
    }
    if met.w > near && met.w < (*found).hit.distance && !(isBack && query.cullsBacks && !isSet(flags, IS_DOUBLE_SIDED)) {
        let hit = Hit(instance, triangle, met.xyz, met.w);
        var tint = (*found).tint;
        if stops(hit, name, flags, query, &tint) {
            (*found).hit = hit;
            rest = select(rest, DONE, query.isShadow && !query.wantsNearest);
        }
        (*found).tint = tint;
    }
    return rest;
}

// Each turn takes at most one node and one shape, so no thread waits long for another. This is the "if-if" loop of Aila
// and Laine, "Understanding the Efficiency of Ray Traversal on GPUs", HPG 2009. On an H200 it is 1.7 times as fast as
// their "while-while", and separate kernels for rays and for materials gain nothing over it.
export fn traverseFrom(root: u32, ray: Ray, query: Query) -> Found {
    var found = Found(Hit(NO_INSTANCE, 0u, vec3f(0.0), ray.far), vec3f(1.0));
    var local = localRay(ray.origin, ray.direction);
    var instance = 0u;
    var flags = 0u;
    height = 0u;
    push(DONE);
    var next = root;
    while next != DONE {
        if next < LEAF {
            next = visitNode(next, local, ray.near, found.hit.distance);
        }
        if next < LEAF {
            // The next turn takes it.
        } else if next < INSTANCE || (HAS_SPHERES && next >= SPHERE - 1u && next <= SPHERE) {
            next = visitLeaf(next, local, ray.near, instance, flags, query, &found);
        } else if next <= (INSTANCE | ADDRESS) {
            instance = next & ADDRESS;
            let entered = readInstance(instance);
            let rows = toMesh(instance);
            local = localRay(vec4f(ray.origin, 1.0) * rows, vec4f(ray.direction, 0.0) * rows);
            flags = entered.flags;
            push(LEAVE_INSTANCE);
            next = select(entered.root, NOTHING, (flags & query.needs) != query.needs);
        } else if next == LEAVE_INSTANCE {
            local = localRay(ray.origin, ray.direction);
            next = NOTHING;
        }
        if next == NOTHING {
            next = pop();
        }
    }
    return found;
}

export fn traverse(ray: Ray, query: Query) -> Found {
    return traverseFrom(trace.root, ray, query);
}

// Begins a search for the instances whose boxes may hold a point. No ray may be cast until it is over.
export fn startSearch() {
    height = 0u;
    push(DONE);
    push(trace.root);
}

// NO_INSTANCE once there are no more.
export fn nextInstanceAround(point: vec3f) -> u32 {
    var next = NOTHING;
    while next < LEAF || next == NOTHING {
        if next == NOTHING {
            next = pop();
        } else {
            next = visitNode(next, localRay(point, vec3f(1.0)), 0.0, 0.0);
        }
    }
    return select(next & ADDRESS, NO_INSTANCE, next == DONE);
}
