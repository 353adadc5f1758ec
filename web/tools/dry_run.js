// Runs the viewer's program as a page does until it has all its code, but in Node, on a WebGPU that draws nothing.
// What runs here is what a page downloads before its first picture.
import { Prepared } from "../files.js";
import { fromChosen } from "../sources.js";
import { Engine } from "../viewer/engine.js";
import { firstPicture, View } from "../viewer/view.js";
import { sampleFiles } from "./sample_models.js";

/** An object that has these members, and any method. @param {Record<string | symbol, unknown>} members @returns {any} */
const pretend = (members = {}) =>
  new Proxy(members, { get: (_, name) => (name in members ? members[name] : anything(name)) });

/** @param {string | symbol} name */
const anything = (name) => (name === "then" || name === "lost" ? undefined : () => pretend());

/** @param {boolean} hasFeatures */
function pretendBrowser(hasFeatures) {
  const features = { has: () => hasFeatures };
  const limit = (/** @type {string} */ name) =>
    /Alignment/.test(name)
      ? 256
      : /BufferSize|Storage.*Size/.test(name)
        ? 2 ** 28
        : /Per(Shader|Pipe)|Vertex(Buffers|Attr)/.test(name)
          ? 16
          : /Attachments|Groups/.test(name)
            ? 8
            : 2 ** 14;
  const limits = new Proxy({}, { get: (_, name) => limit(String(name)) });
  const device = pretend({
    ...{ features, limits, lost: new Promise(() => {}), queue: pretend(), loss: null, firstError: null, cause: null },
    createShaderModule: () => ({ getCompilationInfo: async () => ({ messages: [] }) }),
    createBuffer: (/** @type {{size: number}} */ { size }) =>
      pretend({ mapAsync: async () => {}, getMappedRange: () => new ArrayBuffer(size) }),
  });
  const adapter = { features, limits, requestDevice: async () => device };
  const readPixels = (/** @type {any[]} */ ...all) => all[6].fill(128, 0, 4 * all[2] * all[3]);
  const context = pretend({
    readPixels,
    getParameter: () => 2 ** 14,
    isContextLost: () => false,
    getError: () => 0,
    NO_ERROR: 0,
  });
  const sizes = [64, 100, 1024].map((width) => ({ width, height: width }));
  let pictures = 0;
  const globals = {
    navigator: { gpu: { requestAdapter: async () => adapter, getPreferredCanvasFormat: () => "bgra8unorm" } },
    document: { createElement: () => ({ getContext: () => context }) },
    createImageBitmap: async () => pretend(sizes[pictures++ % sizes.length]),
  };
  for (const [name, value] of Object.entries(globals))
    Object.defineProperty(globalThis, name, { value, configurable: true });
}

/** @param {View} view */
async function draw(view) {
  while (!view.update().status.samples) await new Promise((resolve) => setTimeout(resolve));
  for (let i = 0; i < 2; i++) view.update();
}

/** What a visitor or a script may do at once. @param {View} view */
async function use(view) {
  for (const name of ["frame", "reset_camera"]) view.call(name);
  view.call("steer", 1, 1, 1, 1, 1);
  view.orbit = { ...view.orbit };
  view.call("play", true, 0.5);
  await draw(view);
  view.call("play", false, 0.25);
}

/** @param {Record<string, Buffer>} files @param {string} name */
export async function prepare(files, name) {
  const source = fromChosen(
    new Map(Object.entries(files).map(([path, bytes]) => [path, new Blob([new Uint8Array(bytes)])])),
    name,
  );
  const prepared = new Prepared();
  await prepared.add(source);
  return /** @type {const} */ ([prepared, source]);
}

/** @param {Engine} engine @param {string} name @param {import("../viewer/view.js").Fields} shot */
async function open(engine, name, shot) {
  const view = new View(engine, await engine.loadModel(...(await prepare(sampleFiles, name)), 2 ** 14));
  for (const width of [640, 300]) {
    view.show({ width, height: 400, ...firstPicture, ...shot }, 0n);
    await draw(view);
  }
  await use(view);
  view.destroy();
}

/**
 * An engine on an adapter that is named so. The library takes other paths on a software one.
 * @param {any} instantiate @param {WebAssembly.Module} program @param {string} adapter
 */
export async function pretendEngine(instantiate, program, adapter) {
  pretendBrowser(adapter !== "software");
  const engine = new Engine({ backend: "webgpu", adapter });
  await engine.load(instantiate, program);
  return engine;
}

/** @param {Engine} engine */
export async function dryRun(engine) {
  await engine.openDevice();
  engine.call("prepare");
  await open(engine, "opaque.glb", {});
  await open(engine, "product.glb", {});
  await open(engine, "product.glb", { variant: 0, ground: 1, background: 2 });
  await open(engine, "character.gltf", { animation: 0 });
}
