// For each file of single calls, a function that makes one case. tests/scene/conformance reads them in the same order.
import * as vgpu from "vgpu/scene";
import {
    affine,
    anyMatrix,
    below,
    between,
    masked,
    newMatrix,
    oneIn,
    orBad,
    recorded,
    repeat,
    transform,
    vector,
} from "./values.js";

const floats = (length, reach) => Float32Array.from(vector(length, reach));
const rig = () => ({
    target: floats(3),
    pan: floats(3),
    yaw: between(-10, 10),
    pitch: between(-1.5, 1.5),
    distance: orBad(between(0.1, 50)),
});
const lens = () => ({
    fov: orBad(between(5, 170), [0, 180, NaN]),
    near: orBad(between(0.01, 2)),
    far: orBad(between(3, 900)),
});
const rigLimits = () => ({
    minPitch: between(-1.5, 0.1),
    maxPitch: between(-0.1, 1.5),
    minDistance: orBad(between(0.1, 6), [0, -1, NaN]),
    maxDistance: between(5, 40),
});
const pose = () => ({ position: floats(3), quaternion: floats(4, oneIn(20) ? 0 : 1) });

function compose() {
    const mask = below(16);
    const { position, quaternion, scale } = transform();
    const values = { position, rotation: vector(3), quaternion, scale };
    position[0] = orBad(position[0]);
    if (oneIn(20)) quaternion.fill(0);
    return recorded([mask, values], () => vgpu.composeMatrix(masked(mask, values), newMatrix()));
}

function lookAt() {
    const chain = repeat(1 + below(3), transform);
    const [target, up] = [vector(3, 20), vector(3)];
    const nodes = chain.map((values) => vgpu.group(values));
    nodes.slice(1).forEach((node, i) => nodes[i].add(node));
    const tip = nodes.at(-1);
    return recorded([chain.length - 1, chain, target, up], () => [tip.lookAt(target, up).quaternion, tip.worldMatrix]);
}

// A call that changes `subject` in place by some amounts, within limits of which some are given.
function steer(call, subject, amounts, limits) {
    const mask = below(1 << Object.keys(limits).length);
    return recorded([subject, amounts, mask, limits], () => call(subject, ...amounts, masked(mask, limits)));
}

function smoothRig() {
    const [current, goal, dt, timeConstant] = [rig(), rig(), orBad(between(0, 0.5)), orBad(between(0.01, 1))];
    return recorded([current, goal, dt, timeConstant], () => vgpu.smoothRig(current, goal, dt, { timeConstant }));
}

function orthographic() {
    const low = () => between(-9, 1);
    const high = () => orBad(between(-1, 9));
    const box = {
        left: low(),
        right: high(),
        bottom: low(),
        top: high(),
        near: orBad(between(0, 2)),
        far: between(1, 99),
    };
    return matrixFrom(vgpu.orthographic, box);
}

function viewMatrices() {
    const [from, projection] = [pose(), vector(16)];
    const out = { view: newMatrix(), viewProjection: newMatrix() };
    return recorded([from, projection], () => vgpu.viewMatrices(from, projection, out) ?? out);
}

const plain = (call, ...inputs) => recorded(inputs, () => call(...inputs));
const matrixFrom = (call, ...inputs) => recorded(inputs, () => call(...inputs, newMatrix()));

export const calls = {
    compose,
    multiply: () => matrixFrom(vgpu.multiplyMatrices, anyMatrix(), oneIn(2) ? affine() : vector(16)),
    invert: () => matrixFrom(vgpu.invertAffine, anyMatrix()),
    local_from_world: () => matrixFrom(vgpu.localFromWorld, anyMatrix(), affine()),
    lookat: lookAt,
    orbit: () => steer(vgpu.orbit, rig(), [orBad(between(-4, 4)), between(-2, 2)], rigLimits()),
    pan: () => plain(vgpu.pan, rig(), orBad(between(-3, 3)), between(-3, 3)),
    dolly: () => steer(vgpu.dolly, rig(), [orBad(between(0.1, 4))], rigLimits()),
    zoom: () =>
        steer(vgpu.zoom, lens(), [orBad(between(0.1, 4))], { minFov: between(1, 65), maxFov: between(60, 179) }),
    smooth_rig: smoothRig,
    rig_pose: () => plain((from) => vgpu.rigPose(from, pose()), rig()),
    perspective: () => matrixFrom(vgpu.perspective, lens(), orBad(between(0.3, 3))),
    orthographic,
    view_matrices: viewMatrices,
    world_per_pixel: () => plain(vgpu.worldPerPixel, orBad(between(0.1, 99)), lens(), orBad(1 + below(4000))),
    srgb_hex: () => plain(vgpu.srgb, below(1 << 24)),
    srgb: () =>
        plain(
            vgpu.srgb,
            repeat(3, () => Math.fround(between(0, 1) ** 2)),
        ),
    deg_to_rad: () => plain(vgpu.degToRad, between(-720, 720)),
};
