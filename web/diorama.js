// Starts a Diorama program in a page: on WebGPU, or else on WebGL2, which alone downloads the shader translator.

/**
 * @typedef {object} Graphics What the library finds in `Module.graphics`.
 * @property {"webgpu" | "gl"} backend
 * @property {string} adapter
 * @property {WebAssembly.Module} [translator]
 */

/**
 * Any other property goes to the Emscripten module: `print`, `printErr`, `preRun`, or one for the program's own glue.
 * @typedef {{
 *   canvas?: HTMLCanvasElement,
 *   arguments?: string[],
 *   backend?: "auto" | "webgpu" | "gl",
 *   files?: string[],
 *   [setting: string]: unknown,
 * }} Options
 */

/** @returns {Promise<Graphics | undefined>} */
async function findWebGpu() {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) return undefined;
  const { vendor, architecture, description } = adapter.info;
  return { backend: "webgpu", adapter: description || `${vendor} ${architecture}`.trim() };
}

/** @returns {Promise<Graphics | undefined>} */
async function findWebGl() {
  const gl = document.createElement("canvas").getContext("webgl2");
  if (!gl) return undefined;
  const adapter = gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
  const response = await fetch(new URL("./translator.wasm", import.meta.url));
  if (!response.ok) throw new Error(`Cannot fetch ${response.url}: the server answered ${response.status}.`);
  return { backend: "gl", adapter, translator: await WebAssembly.compile(await response.arrayBuffer()) };
}

/** @param {string} backend @returns {Promise<Graphics>} */
export async function chooseGraphics(backend) {
  const choice = new Map([
    ["auto", { finders: [findWebGpu, findWebGl], lack: "neither WebGPU nor WebGL2" }],
    ["webgpu", { finders: [findWebGpu], lack: "no WebGPU" }],
    ["gl", { finders: [findWebGl], lack: "no WebGL2" }],
  ]).get(backend);
  if (!choice) throw new Error(`The back end "${backend}" is not auto, webgpu or gl.`);
  for (const find of choice.finders) {
    const graphics = await find();
    if (graphics) return graphics;
  }
  throw new Error(`This browser has ${choice.lack}.`);
}

/**
 * Loads a program and calls its main. A named back end never falls back to the other.
 * @param {string | URL} program The .js file that the linker wrote, relative to the page.
 * @param {Options} [options]
 * @returns {Promise<{module: any, backend: "webgpu" | "gl", exited: Promise<number>}>} `exited` is main's result.
 */
export async function run(program, { backend = "auto", files, ...settings } = {}) {
  const [{ default: instantiate }, graphics, prepared] = await Promise.all([
    import(new URL(program, document.baseURI).href),
    chooseGraphics(backend),
    files && import("./files.js").then(({ prepare }) => prepare(files)),
  ]);
  if (prepared)
    settings.preRun = [(/** @type {unknown} */ module) => prepared.mount(module), settings.preRun ?? []].flat();
  const exited = new Promise((onExit, reject) => {
    Object.assign(settings, { onExit, onAbort: (/** @type {unknown} */ reason) => reject(new Error(String(reason))) });
  });
  const module = await instantiate({ ...settings, graphics });
  return { module, backend: graphics.backend, exited };
}
