// The panel that shows a model's tree, materials and warnings. A branch is made only when it is opened.
import { make } from "./notices.js";

/** @typedef {import("../diorama-viewer.js").DioramaViewer} DioramaViewer */

const ROWS_AT_ONCE = 200;

/** @template T @param {T[]} items @param {(item: T) => Node} rowOf */
function list(items, rowOf) {
  const rows = make("ul", {});
  /** @param {number} start */
  const addFrom = (start) => {
    rows.append(...items.slice(start, start + ROWS_AT_ONCE).map((item) => make("li", {}, rowOf(item))));
    const left = items.length - start - ROWS_AT_ONCE;
    const onclick = () => (more.remove(), addFrom(start + ROWS_AT_ONCE));
    const more = make("li", {}, make("button", { onclick }, `${left} more`));
    if (left > 0) rows.append(more);
  };
  addFrom(0);
  return rows;
}

/** @param {(Node | string)[]} heading @param {() => Node} fill @param {boolean} open */
function branch(heading, fill, open) {
  const details = make("details", { open }, make("summary", {}, ...heading));
  details.ontoggle = () => details.childElementCount === 1 && details.append(fill());
  if (open) details.append(fill());
  return details;
}

/** @param {string} text */
const note = (text) => make("small", {}, text);

/** @param {NonNullable<ReturnType<DioramaViewer["getNodes"]>>} nodes */
function tree(nodes) {
  /** @type {Map<number, number[]>} */
  const children = new Map();
  nodes.forEach(({ parent }, index) => children.get(parent)?.push(index) ?? children.set(parent, [index]));
  /** @param {number} index @param {number} depth @returns {Node} */
  function row(index, depth) {
    const [node, below] = [nodes[index], children.get(index)];
    const kinds = /** @type {const} */ (["mesh", "camera", "light"]).filter((kind) => node[kind] >= 0);
    const heading = [node.name || `Node ${index}`, note(kinds.join(", "))];
    return below
      ? branch(heading, () => list(below, (child) => row(child, depth + 1)), depth < 1)
      : make("div", {}, ...heading);
  }
  return list(children.get(-1) ?? [], (index) => row(index, 0));
}

/** @param {DioramaViewer} viewer @param {number} index */
function materialRow(viewer, index) {
  const material = viewer.getMaterial(index);
  if (!material) return make("div", {});
  const { name, baseColorFactor, metallicFactor, roughnessFactor, alphaMode, textures } = material;
  const swatch = make("span", { className: "swatch" });
  swatch.style.background = `color(srgb-linear ${baseColorFactor.slice(0, 3).join(" ")})`;
  const facts = [
    `metallic ${metallicFactor.toFixed(2)}`,
    `roughness ${roughnessFactor.toFixed(2)}`,
    alphaMode.toLowerCase(),
    ...textures,
  ];
  return branch([swatch, name || `Material ${index}`], () => list(facts, note), false);
}

/** The panel's sections. @param {DioramaViewer} viewer */
export function contentsOf(viewer) {
  const [nodes, { materialNames = [], warnings = [] } = {}] = [viewer.getNodes() ?? [], viewer.model];
  const heading = (/** @type {string} */ name, /** @type {unknown[]} */ items) => [name, note(`${items.length}`)];
  return [
    branch(heading("Warnings", warnings), () => list(warnings, (text) => make("div", {}, text)), warnings.length > 0),
    branch(heading("Nodes", nodes), () => tree(nodes), true),
    branch(
      heading("Materials", materialNames),
      () => list([...materialNames.keys()], (index) => materialRow(viewer, index)),
      true,
    ),
  ];
}
