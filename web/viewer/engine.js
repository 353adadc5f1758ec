// The viewer's C program on one canvas; exports.c has the functions that can be called.
import { run } from "../diorama.js";
import { folderOf } from "../sources.js";
import { renderers } from "./attributes.js";

/** @typedef {import("../sources.js").Source} Source */
/** @typedef {import("../files.js").Prepared} Prepared */
/** @typedef {import("./attributes.js").Fields} Fields */
/** @typedef {string | number | boolean} Value */

/**
 * @typedef {object} Model
 * @property {string} name
 * @property {number} triangles
 * @property {number} materials
 * @property {string[]} animations
 * @property {string[]} variants
 * @property {string[]} cameras
 * @property {string[]} warnings
 */

/**
 * @typedef {object} Status
 * @property {boolean} playing
 * @property {number} time
 * @property {number} duration Of the chosen animation.
 * @property {number} exposure The one in use, given or automatic.
 * @property {number} samples For each pixel of the picture on show; 0 while the model has none.
 * @property {boolean} isDone The picture is as good as it will get.
 * @property {string} renderer The one that drew it.
 */

export class DeviceLost extends Error {}

export const nextFrame = () => new Promise(requestAnimationFrame);

/** @param {unknown} error @param {string} path */
function named(error, path) {
  if (error instanceof Error && !error.message.startsWith(path)) error.message = `${path}: ${error.message}`;
  return error;
}

export class Engine {
  #module;
  backend;
  hasCompute = false;

  /** @param {any} module @param {"webgpu" | "gl"} backend */
  constructor(module, backend) {
    this.#module = module;
    this.backend = backend;
  }

  /** @param {HTMLCanvasElement} canvas @param {any} wanted A back end's name. */
  static async start(canvas, wanted) {
    const { module, backend } = await run(new URL("program.js", import.meta.url), { canvas, backend: wanted });
    const engine = new Engine(module, backend);
    for (engine.call("start"); !engine.#read("is_ready"); engine.call("start")) {
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
    engine.hasCompute = Boolean(engine.#read("has_compute"));
    return engine;
  }

  /** @param {"number" | "string"} type @param {string} name @param {Value[]} values */
  #invoke(type, name, values) {
    const types = values.map((value) => typeof value);
    return this.#module.ccall(`page_${name}`, type, types, values);
  }

  /** @param {string} name @param {Value[]} values @returns {number} */
  #read(name, ...values) {
    return this.#invoke("number", name, values);
  }

  /** @param {string} name @param {Value[]} values @returns {string} */
  #readText(name, ...values) {
    return this.#invoke("string", name, values);
  }

  /** Calls a function that can fail, and throws if it does. @param {string} name @param {Value[]} values */
  call(name, ...values) {
    if (!this.#read(name, ...values)) return;
    const message = [this.#readText("error_path"), this.#readText("error_message")].filter(Boolean).join(": ");
    throw this.#read("is_lost") ? new DeviceLost(message) : new Error(message);
  }

  /** Without compute, a traced shot is drawn forward. @param {Fields} shot */
  show(shot) {
    this.call("begin_shot");
    for (const [name, value] of Object.entries(shot)) {
      if (name === "method" && value === renderers.indexOf("trace") && !this.hasCompute) continue;
      const [x = 0, y = 0, z = 0] = [value].flat();
      if (!this.#read("set_field", name, x, y, z)) throw new Error(`A shot has no field ${name}.`);
    }
    this.call("show");
  }

  /**
   * Loads a model, again and again while that turns up readers, files and pictures that have yet to be fetched.
   * Another load may begin in between, so the last try is followed at once by `use`, which is to call `open`.
   * @param {Prepared} prepared @param {Source} source @param {number} maxTextureSize @param {AbortSignal} signal
   * @param {(path: string) => void} use
   */
  async load(prepared, source, maxTextureSize, signal, use) {
    const once = (/** @type {string} */ path) => {
      try {
        this.call("load", path, `/${source.root}`, maxTextureSize);
      } catch (error) {
        throw named(error, path);
      }
    };
    for (let isLast = false; !signal.aborted; isLast = !(await prepared.addWanted(source))) {
      try {
        this.withFiles(prepared, source, once);
      } catch (error) {
        if (isLast || !prepared.isWanting || error instanceof WebAssembly.RuntimeError) throw error;
      }
      if (isLast || !prepared.isWanting) return this.withFiles(prepared, source, use);
      this.call("unload");
    }
  }

  /**
   * Shows the model that has just loaded. After a failure the last one stays.
   * @param {string} path
   * @param {(lists: import("./attributes.js").Lists) => Fields} shotFor
   * @returns {Omit<Model, "name">}
   */
  open(path, shotFor) {
    const names = (/** @type {string} */ list) =>
      Array.from({ length: this.#read("count", list) }, (_, index) => this.#readText("name", list, index));
    try {
      const lists = { animations: names("animations"), variants: names("variants"), cameras: names("cameras") };
      const facts = { ...lists, materials: this.#read("count", "materials"), warnings: names("warnings") };
      this.show(shotFor(lists));
      return { ...facts, triangles: this.#read("triangles") };
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) throw error;
      this.call("unload");
      throw named(error, path);
    }
  }

  /** Takes the input, and draws if something is due. @param {boolean} isInView @returns {Status} */
  tick(isInView) {
    this.call("tick", isInView);
    return {
      playing: Boolean(this.#read("is_playing")),
      time: this.#read("time"),
      duration: this.#read("duration"),
      exposure: this.#read("exposure"),
      samples: this.#read("samples"),
      isDone: Boolean(this.#read("is_done")),
      renderer: renderers[this.#read("method")] ?? "",
    };
  }

  /**
   * Calls `use` with the path at which the program finds a file. Its errors name the file without the folder.
   * @template T
   * @param {Prepared} prepared @param {Source} source @param {(path: string) => T} use
   */
  withFiles(prepared, source, use) {
    const path = `/${source.path}`;
    try {
      prepared.mount(this.#module);
      return use(path);
    } catch (error) {
      if (error instanceof Error) error.message = error.message.replaceAll(path, path.slice(folderOf(path).length));
      throw error;
    } finally {
      prepared.unmount(this.#module);
    }
  }

  /** The picture on show, as a PNG. */
  async save() {
    for (this.call("save"); !this.#read("saved_pixels"); this.call("save")) await nextFrame();
    const pixels = this.#read("saved_pixels") >>> 0;
    const [width, height] = [this.#read("saved_width"), this.#read("saved_height")];
    const bytes = new Uint8ClampedArray(this.#module.HEAPU8.subarray(pixels, pixels + width * height * 4));
    const sheet = new OffscreenCanvas(width, height);
    sheet.getContext("2d", { willReadFrequently: true })?.putImageData(new ImageData(bytes, width), 0, 0);
    return sheet.convertToBlob();
  }
}
