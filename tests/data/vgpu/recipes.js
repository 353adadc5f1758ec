// Each mesh recipe with random options: its counts, its bounds, and the area and volume of its triangles.
import * as vgpu from "vgpu/scene";
import { below, between, oneIn, outcome, repeat } from "./values.js";

const size = () => (oneIn(15) ? 0 : between(0.2, 3));
const segments = () => below(24);
const flag = () => below(2);
const theta = { thetaStart: () => between(-3, 3), thetaLength: () => between(0.3, 6) };
const body = { radius: size, height: size, radialSegments: segments, heightSegments: segments, flat: flag };

const optionsOf = {
    box: { size: () => between(0.2, 3) }, // not 0, which vgpu accepts here alone
    plane: { width: size, height: size, widthSegments: segments, heightSegments: segments },
    disk: { radius: size, segments, ...theta },
    ring: { innerRadius: size, outerRadius: size, segments, ...theta },
    sphere: { radius: size, widthSegments: segments, heightSegments: segments },
    icosphere: { radius: size, subdivisions: () => below(4), flat: flag },
    capsule: body,
    cone: { ...body, ...theta, openEnded: flag },
    cylinder: { ...body, ...theta, openEnded: flag },
    torus: {
        radius: size,
        tube: size,
        arc: theta.thetaLength,
        radialSegments: segments,
        tubularSegments: segments,
        flat: flag,
    },
    tetrahedron: { radius: size },
    octahedron: { radius: size },
    icosahedron: { radius: size },
    dodecahedron: { radius: size },
    fullscreenQuad: {},
};

// Stands in for a GPU: each buffer keeps what is written to it.
function recordingDevice() {
    const createBuffer = () => {
        const buffer = { gpu: {}, write: (data) => (buffer.gpu.data = data) };
        return buffer;
    };
    return { createBuffer };
}

const cross = (u, v) => repeat(3, (i) => u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3]);

function measure({ buffers: [{ buffer, stride }], vertexCount, indexBuffer, indexCount = 0 }) {
    const positions = repeat(vertexCount, (i) => repeat(3, (axis) => buffer.data[(i * stride) / 4 + axis]));
    const corners = indexCount ? repeat(indexCount, (i) => positions[indexBuffer.data[i]]) : positions;
    let [area, volume] = [0, 0];
    for (let i = 0; i < corners.length; i += 3) {
        const [a, b, c] = corners.slice(i, i + 3);
        const normal = cross(...[b, c].map((corner) => corner.map((x, axis) => x - a[axis])));
        area += Math.hypot(...normal) / 2;
        volume += normal.reduce((sum, x, axis) => sum + x * a[axis], 0) / 6;
    }
    const bound = (extreme) => repeat(3, (axis) => extreme(...positions.map((position) => position[axis])));
    return [vertexCount, indexCount, stride, bound(Math.min), bound(Math.max), area, volume];
}

function recipeCase(kind, share) {
    const chosen = Object.entries(optionsOf[kind]).filter(() => below(100) < 100 * share);
    const pairs = chosen.map(([name, make]) => [name, make()]);
    const { flat, openEnded, ...numbers } = Object.fromEntries(pairs);
    const options = { ...numbers, shading: flat ? "flat" : undefined, openEnded: Boolean(openEnded) };
    return ["random", kind, pairs.length, pairs, outcome(() => measure(vgpu[kind](options).build(recordingDevice())))];
}

export const recipeCases = () => Object.keys(optionsOf).flatMap((kind) => repeat(20, (i) => recipeCase(kind, i / 19)));
