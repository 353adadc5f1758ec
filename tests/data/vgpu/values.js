// Seeded inputs, and results as the tokens of a line. Every input is a float, so C reads back exactly what vgpu got.
import { composeMatrix } from "vgpu/scene";

let state = 1;

// Park and Miller's generator, from 0 to below 1.
function random() {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
}

export const repeat = (count, make) => Array.from({ length: count }, (_, i) => make(i));
export const below = (count) => Math.floor(random() * count);
export const oneIn = (chances) => below(chances) === 0;
export const oneOf = (choices) => choices[below(choices.length)];
export const between = (low, high) => Math.fround(low + random() * (high - low));
export const vector = (length, reach = 5) => repeat(length, () => between(-reach, reach));

// Now and then, a number that is likely to be refused.
export const orBad = (value, bad = [0, -1, NaN, Infinity]) => (oneIn(20) ? oneOf(bad) : value);

// Mirrored and uneven scales are common, but none is so small that an inverse loses its precision.
export const transform = () => ({
    position: vector(3),
    quaternion: vector(4, 1),
    scale: repeat(3, () => between(0.5, 2) * oneOf([1, 1, 1, -1])),
});

export const newMatrix = () => new Float32Array(16);
export const affine = () => [...composeMatrix(transform(), newMatrix())];

// Now and then it is not finite, not affine, or singular.
export function anyMatrix() {
    const matrix = affine();
    if (oneIn(20)) matrix[below(16)] = NaN;
    if (oneIn(20)) matrix[oneOf([3, 7, 11, 15])] = 0.5;
    if (oneIn(20)) matrix.fill(0, 4, 8);
    return matrix;
}

// The fields of `values` whose bits are set in `mask`, as an options object.
export const masked = (mask, values) =>
    Object.fromEntries(Object.entries(values).filter((_, bit) => (mask >> bit) & 1));

// The numbers of any nesting of arrays and objects, in order.
export function numbersOf(value) {
    if (value === undefined) return [];
    return typeof value === "object" ? Object.values(value).flatMap(numbersOf) : [value];
}

// "OK" and the numbers that `call` returns, or the code of the error that vgpu throws.
export function outcome(call) {
    try {
        return ["OK", numbersOf(call())];
    } catch (error) {
        if (!error.code?.startsWith("VGPU-")) throw error;
        return [error.code.slice("VGPU-".length)];
    }
}

// A call's inputs and then its outcome. The inputs are read first, since vgpu changes some in place.
export const recorded = (inputs, call) => [numbersOf(inputs), outcome(call)];
