// The environment generator's steps, each of which draws one face of one mip: `project` turns a panorama into a cube, or
// `resample` the caller's cube into one of the right size; `reduce` makes its mips; `gather` convolves it with a lobe.
import { equirectangularUv } from "../pbr/environment.wgsl";
import { decode } from "../pbr/output.wgsl";

struct Step {
    face: u32,
    size: f32,  // of the mip being drawn
    count: u32, // project and resample: taps along each side of a texel. gather: taps
    gain: f32,
    encoding: u32, // of the panorama
}

// Each tap is a unit vector's x and y about the lobe's axis, a weight, and a mip.
struct Kernel {
    taps: array<vec4f, 1024>,
}

@group(0) @binding(0) var<uniform> job: Step;
@group(0) @binding(1) var<uniform> kernel: Kernel;
@group(0) @binding(2) var linear: sampler;
@group(0) @binding(3) var cube: texture_cube<f32>;
@group(0) @binding(4) var panorama: texture_2d<f32>;
@group(0) @binding(5) var givenCube: texture_cube<f32>;
@group(0) @binding(6) var nearest: sampler;

const LARGEST_HALF = 65504.0;

// The point on the cube from -1 to 1.
fn pointOnFace(uv: vec2f) -> vec3f {
    let p = 2.0 * uv - 1.0;
    let side = select(1.0, -1.0, (job.face & 1u) == 1u);
    let onX = vec3f(side, -p.y, -side * p.x);
    let onY = vec3f(p.x, side, side * p.y);
    let onZ = vec3f(side * p.x, -p.y, side);
    return select(select(onZ, onY, job.face < 4u), onX, job.face < 2u);
}

// How much solid angle a patch of the face covers there. Averages that weigh by it lose no light.
fn solidAngleAt(point: vec3f) -> f32 {
    let nearness = inverseSqrt(dot(point, point));
    return nearness * nearness * nearness;
}

fn stored(sum: vec4f) -> vec4f {
    return vec4f(min(sum.rgb * (job.gain / sum.a), vec3f(LARGEST_HALF)), 1.0);
}

// By its bits, since compilers may assume that there is no NaN: the sign bit and NaN both exceed infinity's pattern.
fn validLight(color: vec3f) -> vec3f {
    return select(min(color, vec3f(1e30)), vec3f(0.0), bitcast<vec3u>(color) > vec3u(0x7f800000u));
}

fn panoramaTexel(at: vec2i) -> vec3f {
    let size = vec2i(textureDimensions(panorama));
    let texel = textureLoad(panorama, vec2i((at.x + size.x) % size.x, clamp(at.y, 0, size.y - 1)), 0);
    return decode(validLight(texel.rgb), job.encoding);
}

// Bilinear by hand: 32-bit floats may have no filter, and values must be cleaned and decoded first.
fn panoramaAt(direction: vec3f) -> vec3f {
    let at = equirectangularUv(direction) * vec2f(textureDimensions(panorama)) - 0.5;
    let corner = vec2i(floor(at));
    let t = fract(at);
    return mix(mix(panoramaTexel(corner), panoramaTexel(corner + vec2i(1, 0)), t.x),
        mix(panoramaTexel(corner + vec2i(0, 1)), panoramaTexel(corner + vec2i(1, 1)), t.x), t.y);
}

@fragment
fn project(@location(0) uv: vec2f) -> @location(0) vec4f {
    var sum = vec4f(0.0);
    for (var row = 0u; row < job.count; row++) {
        for (var column = 0u; column < job.count; column++) {
            let offset = (vec2f(f32(column), f32(row)) + 0.5) / f32(job.count) - 0.5;
            let point = pointOnFace(uv + offset / job.size);
            sum += vec4f(panoramaAt(point), 1.0) * solidAngleAt(point);
        }
    }
    return stored(sum);
}

// Each of the caller's texels counts by how much of it lies under this one, so a small light keeps its strength
// whatever the two sizes are.
@fragment
fn resample(@location(0) uv: vec2f) -> @location(0) vec4f {
    let size = f32(textureDimensions(givenCube).x);
    let low = (uv - 0.5 / job.size) * size;
    let high = (uv + 0.5 / job.size) * size;
    let side = job.count + 1u;
    var sum = vec4f(0.0);
    for (var tap = 0u; tap < side * side; tap++) {
        let corner = floor(low) + vec2f(vec2u(tap % side, tap / side));
        let overlap = max(min(corner + 1.0, high) - max(corner, low), vec2f(0.0));
        let point = pointOnFace((clamp(corner, vec2f(0.0), vec2f(size - 1.0)) + 0.5) / size);
        let light = decode(validLight(textureSampleLevel(givenCube, nearest, point, 0.0).rgb), job.encoding);
        sum += vec4f(light, 1.0) * overlap.x * overlap.y * solidAngleAt(point);
    }
    return stored(sum);
}

// The kernel is 1 3 3 1, which unlike a box keeps a small light where it was. It stays within the face, since texels
// across an edge do not line up. The smallest mips use a box, as their texels differ too much in solid angle.
@fragment
fn reduce(@location(0) uv: vec2f) -> @location(0) vec4f {
    let step = 0.5 / job.size;
    var sum = vec4f(0.0);
    for (var i = 0u; i < 16u; i++) {
        let offset = vec2f(f32(i & 3u), f32(i >> 2u)) - 1.5;
        let weights = select(4.0 - 2.0 * abs(offset), 1.5 - abs(offset), job.size < 16.0);
        let point = pointOnFace(clamp(uv + offset * step, vec2f(0.5 * step), vec2f(1.0 - 0.5 * step)));
        sum += vec4f(textureSampleLevel(cube, linear, point, 0.0).rgb, 1.0) * weights.x * weights.y * solidAngleAt(point);
    }
    return stored(sum);
}

@fragment
fn gather(@location(0) uv: vec2f) -> @location(0) vec4f {
    let axis = normalize(pointOnFace(uv));
    // Unlike a frame without poles, this one has no seam.
    let tangent = normalize(vec3f(axis.z, 0.0, 1e-9 - axis.x));
    let basis = mat3x3f(tangent, cross(axis, tangent), axis);
    var sum = vec4f(0.0);
    for (var i = 0u; i < job.count; i++) {
        let tap = kernel.taps[i];
        let cosine = sqrt(max(1.0 - dot(tap.xy, tap.xy), 0.0));
        let direction = basis * vec3f(tap.xy, cosine);
        sum += vec4f(textureSampleLevel(cube, linear, direction, tap.w).rgb, 1.0) * tap.z;
    }
    return stored(sum);
}
