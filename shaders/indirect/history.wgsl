// Finding a point's light in the view's last render.
import { uvOf } from "diorama/render/velocity";
import { directionToEye, view } from "diorama/render/view";
import { Light, PackedLight, unpackLight, weighed } from "./light";
import { indexOf, isOnGrid, PackedPoint, Point, pointAt, unpackPoint } from "./point";
import { work } from "./step";

@group(1) @binding(0) var velocities: texture_2d<f32>;
@group(1) @binding(1) var<storage> previousPoints: array<PackedPoint>;
@group(1) @binding(2) var<storage> previousLight: array<PackedLight>;

// The mean of the four points round `place` that lie on this surface. Their count of frames falls where few do.
fn lightNear(place: vec2f, here: Point, remoteness: f32, tolerance: f32) -> Light {
    var sum: Light;
    var total = 0.0;
    for (var i = 0; i < 4; i++) {
        let corner = vec2i(i & 1, i >> 1u);
        let cell = vec2i(floor(place)) + corner;
        let there = unpackPoint(previousPoints[indexOf(cell)]);
        let isSame = abs(there.remoteness - remoteness) < tolerance && dot(there.smoothNormal, here.smoothNormal) > 0.8;
        if isOnGrid(cell) && there.isPresent && isSame {
            let shares = select(1.0 - fract(place), fract(place), corner != vec2i(0));
            let weight = shares.x * shares.y + 1e-3;
            sum += unpackLight(previousLight[indexOf(cell)]) * weight;
            total += weight;
        }
    }
    return sum * (1.0 / max(total, 1e-6));
}

// How far the normal turns from one point to the next, in multiples of how far the line of sight does.
fn bendAt(cell: vec2i, here: Point) -> f32 {
    var turn = vec2f(2.0);
    for (var i = 0; i < 2; i++) {
        let side = 2 * i - 1;
        turn = min(turn, vec2f(distance(here.normal, pointAt(cell + vec2i(side, 0)).normal),
            distance(here.normal, pointAt(cell + vec2i(0, side)).normal)));
    }
    return max(turn.x, turn.y) / (view.pixelSize * f32(view.indirect.stride));
}

// A reflection moves as its virtual image does, which lies behind the surface: as far as its source is in front for a
// flat mirror, and nearer for a curved or rough one. Returns how much further than the surface that has moved, in uv.
fn reflectionShift(cell: vec2i, here: Point, beyondShare: f32) -> vec2f {
    let beyond = 1.0 / ((1.0 - beyondShare) / max(beyondShare, 1e-6) + 2.0 * bendAt(cell, here) + 1e-6);
    let share = beyond / (beyond + 1.0) * (1.0 - smoothstep(0.15, 0.6, here.roughness))
        * f32(view.isOrthographic == 0u);
    let surface = view.previousViewProjection * vec4f(here.position + view.eyeShift, 1.0);
    let image = view.previousViewProjection * vec4f(here.position + view.eyeShift * (1.0 - share), 1.0 - share);
    return uvOf(surface) - uvOf(image);
}

// All zeros where the point was out of sight.
export fn recalledLight(cell: vec2i, here: Point, beyondShare: f32) -> Light {
    let stride = view.indirect.stride;
    let velocity = textureLoad(velocities, vec2u(cell) * stride, 0);
    let cellsAcross = vec2f(textureDimensions(velocities)) / f32(stride);
    let slant = max(abs(dot(here.faceNormal, directionToEye(here.position))), 0.05);
    let tolerance = 0.03 + select(view.pixelSize, 0.002, view.isOrthographic != 0u) * 2.0 * f32(stride) / slant;
    let place = vec2f(cell) - velocity.xy * cellsAcross;
    let onSurface = lightNear(place, here, velocity.b, tolerance);
    let shift = reflectionShift(cell, here, beyondShare) * cellsAcross;
    var inMirror = onSurface;
    if length(shift) > 0.02 {
        let found = lightNear(place - shift, here, velocity.b, tolerance * (1.0 + length(shift)));
        if found[3].w > 0.0 {
            inMirror = found;
        }
    }
    var light = weighed(onSurface, vec2f(1.0, 0.0)) + weighed(inMirror, vec2f(0.0, 1.0));
    let scale = vec4f(vec3f(work.historyScale), 1.0);
    return Light(light[0] * scale, light[1] * scale, light[2] * scale, light[3] * scale.xxww);
}
