// One running copy of the viewer's C program, with its device. exports.h tells how it is called.
//
// It starts with the part of its code and shaders that a first picture needs, and `complete` adds the rest. A call that
// runs into a missing part cannot go on, and ends the engine as a lost device does.
import { nameOf } from "../sources.js";

/** @typedef {import("../sources.js").Source} Source */
/** @typedef {import("../files.js").Prepared} Prepared */
/** @typedef {string | number | bigint | boolean} Value */
/** @typedef {"lost" | "incomplete" | "crashed"} Ending */
/** @typedef {{fetch(): Promise<WebAssembly.Module>, fetchNow(): WebAssembly.Module}} Rest */

/** Nothing more can be done with an engine. Whoever needs one starts another. */
export class EngineEnded extends Error {}

/** A call has failed. */
export class Refusal extends Error {
  /** @param {string} path The part at fault. @param {string} reason */
  constructor(path, reason) {
    super([path, reason].filter(Boolean).join(": "));
    this.path = path;
    this.reason = reason;
  }
}

/** The WGSL modules that tools/split.js has put in a part. @param {WebAssembly.Module} part @returns {object} */
const shadersOf = (part) => JSON.parse(new TextDecoder().decode(WebAssembly.Module.customSections(part, "shaders")[0]));

export class Engine {
  /** @type {any} */ module;
  /** @type {WebAssembly.Exports} */ exports = {};
  /** @type {Record<string, string>} */ shaders = {};
  /** @type {Ending | undefined} */ ending;
  /** @type {(ending: Ending) => void} */ onEnd = () => {};
  /** Each with its number of users, by address. @type {Map<unknown, {id: bigint, users: number}>} */
  #images = new Map();
  /** A WebGL context draws on one canvas only, so each picture is handed on from this one. */
  #glCanvas;
  #rest;
  isComplete = false;
  hasCompute = false;
  maxTextureSize = 0;

  /** @param {import("../diorama.js").Graphics} graphics @param {Rest} [rest] */
  constructor(graphics, rest) {
    this.graphics = graphics;
    this.#rest = rest;
    this.#glCanvas = graphics.backend === "gl" ? new OffscreenCanvas(1, 1) : undefined;
  }

  // ---- Life ----

  /** @param {(settings: object) => Promise<unknown>} instantiate The linker's script. @param {WebAssembly.Module} first */
  async load(instantiate, first) {
    Object.assign(this.shaders, shadersOf(first));
    this.module = await new Promise((resolve, reject) => {
      /** @param {WebAssembly.Imports} imports @param {(instance: WebAssembly.Instance) => void} take */
      const instantiateWasm = (imports, take) =>
        WebAssembly.instantiate(first, imports)
          .then((instance) => ((this.exports = instance.exports), take(instance)))
          .catch(reject);
      const findShader = (/** @type {string} */ name) => {
        if (this.isComplete || this.shaders[name]) return this.shaders[name];
        throw new WebAssembly.RuntimeError(`${name} has not been fetched`);
      };
      instantiate({ graphics: this.graphics, canvas: this.#glCanvas, findShader, instantiateWasm }).then(
        resolve,
        reject,
      );
    });
  }

  async openDevice() {
    while (!this.call("start")[0]) await new Promise((resolve) => setTimeout(resolve));
    const [, hasCompute, maxTextureSize] = this.#results();
    Object.assign(this, { hasCompute: Boolean(hasCompute), maxTextureSize });
    this.#device()?.lost.then(() => this.#end("lost"));
    this.#glCanvas?.addEventListener("webglcontextlost", () => this.#end("lost"));
  }

  async complete() {
    if (!this.isComplete && this.#rest) this.#add(await this.#rest.fetch());
  }

  /** For a method that has to answer at once, and is called in the moment before the rest has come. */
  completeNow() {
    if (!this.isComplete && this.#rest) this.#add(this.#rest.fetchNow());
  }

  /** Its functions go into the first part's table, and its data into the gaps there. @param {WebAssembly.Module} rest */
  #add(rest) {
    if (this.isComplete) return;
    new WebAssembly.Instance(rest, { primary: this.exports });
    Object.assign(this.shaders, shadersOf(rest));
    const [data, heap] = [new Uint8Array(WebAssembly.Module.customSections(rest, "data")[0]), this.module.HEAPU8];
    for (let address = 0; address < data.length; address++) heap[address] |= data[address];
    this.isComplete = true;
  }

  /** @returns {GPUDevice | undefined} */
  #device() {
    return this.module.dioObjects.find((/** @type {any} */ object) => object?.lost);
  }

  /** @param {Ending} ending */
  #end(ending) {
    if (this.ending) return;
    this.ending = ending;
    this.#device()?.destroy();
    if (ending !== "lost") this.#glCanvas?.getContext("webgl2")?.getExtension("WEBGL_lose_context")?.loseContext();
    this.onEnd(ending);
  }

  // ---- Calls ----

  /** @param {"number" | "string"} type @param {string} name @param {Value[]} values */
  #invoke(type, name, values) {
    if (this.ending) throw new EngineEnded();
    const types = values.map((value) => typeof value);
    try {
      return this.module.ccall(`page_${name}`, type, types, values);
    } catch (cause) {
      this.#end(this.isComplete ? "crashed" : "incomplete");
      if (!this.isComplete) throw new EngineEnded("", { cause });
      throw new Error(`The viewer has stopped, perhaps for lack of memory: ${cause}`, { cause });
    }
  }

  /** @returns {number[]} */
  #results() {
    const start = (this.read("results") >>> 0) / 8;
    return [...this.module.HEAPF64.subarray(start, start + 16)];
  }

  /** Calls a function that cannot fail. @param {string} name @param {Value[]} values @returns {number} */
  read(name, ...values) {
    return this.#invoke("number", name, values);
  }

  /** @param {string} name @param {Value[]} values @returns {string} */
  readText(name, ...values) {
    return this.#invoke("string", name, values);
  }

  /** Calls a function that can fail, and throws if it does. @param {string} name @param {Value[]} values */
  call(name, ...values) {
    if (!this.read(name, ...values)) return this.#results();
    const refusal = new Refusal(this.readText("error_path"), this.readText("error_message"));
    if (this.read("is_lost")) this.#end("lost");
    throw this.ending ? new EngineEnded(refusal.message) : refusal;
  }

  /** Calls one that makes something, and returns its id. @param {string} name @param {Value[]} values */
  make(name, ...values) {
    this.call(name, ...values);
    return BigInt(this.read("made"));
  }

  /** Calls one that destroys something, unless that has gone with the engine. @param {string} name @param {bigint[]} ids */
  destroy(name, ...ids) {
    try {
      this.read(`destroy_${name}`, ...ids);
    } catch (error) {
      if (!this.ending) throw error;
    }
  }

  /**
   * Lets `draw` create or draw to the target that shows on a canvas.
   * @template T
   * @param {HTMLCanvasElement} canvas @param {() => T} draw
   */
  onCanvas(canvas, draw) {
    this.module.canvas = this.#glCanvas ?? canvas;
    const result = draw();
    const bitmap = this.#glCanvas?.transferToImageBitmap();
    if (bitmap) Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
    if (bitmap) canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(bitmap);
    return result;
  }

  // ---- Files ----

  /**
   * Makes something of a file, with all that has been prepared for it. Its errors name the file without the folder.
   * @param {string} name @param {Prepared} prepared @param {Source} source @param {Value[]} more
   */
  #makeFrom(name, prepared, source, ...more) {
    const path = `/${source.path}`;
    try {
      this.module.prepared = prepared;
      return this.make(name, path, ...more);
    } catch (error) {
      if (error instanceof Error) error.message = error.message.replaceAll(path, nameOf(path));
      throw error;
    } finally {
      this.module.prepared = undefined;
    }
  }

  /**
   * Loads a model, again and again while that turns up readers, files and pictures that have yet to be fetched.
   * @param {Prepared} prepared @param {Source} source @param {number} maxTextureSize
   */
  async loadModel(prepared, source, maxTextureSize) {
    const size = Math.min(maxTextureSize, this.maxTextureSize);
    for (let isLast = false; ; isLast = !(await prepared.addWanted(source))) {
      try {
        const model = this.#makeFrom("load_model", prepared, source, `/${source.root}`, size);
        if (isLast || !prepared.isWanting) return model;
        this.destroy("model", model);
      } catch (error) {
        if (isLast || !prepared.isWanting || !(error instanceof Refusal)) throw error;
      }
    }
  }

  /** Viewers that name one address share its image, and so its filtered light. @param {Prepared} prepared @param {Source} source */
  loadImage(prepared, source) {
    const key = source.address ?? source;
    const image = this.#images.get(key) ?? {
      id: this.#makeFrom("load_image", prepared, source),
      users: 0,
    };
    this.#images.set(key, image);
    image.users++;
    const destroy = () => {
      if (--image.users) return;
      this.#images.delete(key);
      this.destroy("image", image.id);
    };
    return { engine: this, id: image.id, destroy };
  }
}
