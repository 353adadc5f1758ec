// A script that orders a random forest, evaluates it, and then edits and evaluates it again in part.
import { evaluateHierarchy, hierarchyOrder } from "vgpu/scene";
import { affine, below, oneIn, oneOf, outcome, repeat } from "./values.js";

// Parents come both before and after their children. Now and then there is a cycle, or a parent out of range.
function randomParents() {
    const rows = [];
    for (let row = 0, size = 1 + below(12); row < size; row++) rows.splice(below(row + 1), 0, row);
    const parents = new Int32Array(rows.length);
    rows.forEach((row, i) => (parents[row] = i === 0 || oneIn(5) ? -1 : rows[below(i)]));
    if (oneIn(5)) parents[rows[0]] = oneOf([rows.at(-1), rows.length, -2]);
    return parents;
}

function setLocal(input, row) {
    const matrix = affine();
    input.locals.set(matrix, 16 * row);
    return ["local", row, matrix];
}

// The line of the evaluation, and one for each world matrix.
function evaluate(input, changed) {
    const result = outcome(() => [
        evaluateHierarchy({ ...input, changed: changed && Uint8Array.from(changed) }),
        input.updated,
    ]);
    const worlds = repeat(input.parents.length, (row) => [
        "world",
        row,
        ...input.worlds.subarray(16 * row, 16 * row + 16),
    ]);
    return [[changed ? ["partial", changed] : "full", result], ...worlds];
}

export function hierarchyScript() {
    const parents = randomParents();
    const size = parents.length;
    const [locals, worlds] = repeat(2, () => new Float32Array(16 * size));
    const input = { parents, locals, worlds, updated: new Uint8Array(size) };
    const lines = [["order random", size, ...parents, outcome(() => void (input.order = hierarchyOrder(parents)))]];
    if (!input.order) return lines;
    lines.push(...repeat(size, (row) => setLocal(input, row)), ...evaluate(input));
    for (let round = 0; round < 3; round++) {
        const changed = repeat(size, () => Number(oneIn(4)));
        changed.forEach((isChanged, row) => isChanged && lines.push(setLocal(input, row)));
        lines.push(...evaluate(input, changed));
    }
    const row = below(size);
    parents[row] = parents[row] === -1 ? row : -1; // the order no longer fits
    return [...lines, ["parent", row, parents[row]], evaluate(input)[0]];
}
