// One model in the library's viewer, on a canvas of its own. It keeps nothing that must outlast its engine.

/** @typedef {import("./engine.js").Engine} Engine */
/** @typedef {import("./engine.js").Value} Value */
/** Fields of a dio_shot, by their names. @typedef {Record<string, number | number[]>} Fields */

/**
 * @typedef {object} Orbit A dio_viewer_orbit.
 * @property {number} azimuth @property {number} elevation @property {number} distance
 * @property {number} x @property {number} y @property {number} z
 * @property {number} fov @property {number} ortho
 */

/** In the order of dio_method. */
export const renderers = ["forward", "deferred", "trace"];

export const orbitKeys = /** @type {const} */ (["azimuth", "elevation", "distance", "x", "y", "z", "fov", "ortho"]);

/** What an engine can draw with the first part of its code. */
export const firstPicture = { samples: 1, ambient_occlusion: 0 };

/** As dio_model_list numbers them. */
const lists = { scenes: 0, nodes: 1, meshes: 2, materials: 3, animations: 7, cameras: 8, variants: 10, warnings: 14 };

export class View {
  canvas = document.createElement("canvas");
  size = [1, 1];
  /** The pictures that its changed materials use. @type {Map<unknown, {id: bigint, destroy(): void}>} */
  images = new Map();
  isDestroyed = false;
  #viewer = 0n;
  #screen = 0n;

  /** @param {Engine} engine @param {bigint} model It ends with the view. */
  constructor(engine, model) {
    this.engine = engine;
    this.model = model;
    this.#viewer = engine.make("create_viewer");
    this.#screen = engine.onCanvas(this.canvas, () => engine.make("create_screen"));
    this.lists = {
      animations: this.#names("animations"),
      variants: this.#names("variants"),
      cameras: this.#names("cameras"),
      scenes: this.#names("scenes"),
      materialNames: this.#names("materials"),
      warnings: this.#names("warnings"),
    };
  }

  destroy() {
    this.isDestroyed = true;
    this.engine.destroy("viewer", this.#viewer, this.#screen);
    this.engine.destroy("model", this.model);
    for (const image of this.images.values()) image.destroy();
    this.images.clear();
  }

  /** Calls a function that takes the viewer first. @param {string} name @param {Value[]} values */
  call(name, ...values) {
    return this.engine.call(name, this.#viewer, ...values);
  }

  /** @param {keyof lists} list */
  #names(list) {
    const length = this.engine.read("count", this.model, lists[list]);
    return Array.from({ length }, (_, index) => this.engine.readText("name", this.model, lists[list], index));
  }

  get nodes() {
    return this.#names("nodes").map((name, index) => {
      const [parent, mesh, camera, light] = this.engine.call("get_node", this.model, index);
      return { name, parent, mesh, camera, light };
    });
  }

  get subject() {
    const [triangles, duration, radius, x, y, z] = this.call("get_subject");
    return { triangles, duration, radius, center: { x, y, z } };
  }

  get orbit() {
    const numbers = this.call("get_orbit");
    return /** @type {Orbit} */ (Object.fromEntries(orbitKeys.map((key, i) => [key, numbers[i]])));
  }

  set orbit(orbit) {
    this.call("set_orbit", ...orbitKeys.map((key) => orbit[key]));
  }

  /** Without compute, a traced shot is drawn forward. @param {Fields} shot @param {bigint} panorama */
  show(shot, panorama) {
    const { engine } = this;
    engine.read("begin_shot", panorama);
    for (const [name, value] of Object.entries(shot)) {
      if (name === "method" && value === renderers.indexOf("trace") && !engine.hasCompute) continue;
      const [x = 0, y = 0, z = 0] = [value].flat();
      if (!engine.read("set_field", name, x, y, z)) throw new Error(`A shot has no field ${name}.`);
    }
    this.call("show", this.model);
    this.size = [Number(shot.width), Number(shot.height)];
  }

  /** Draws if something is due. */
  update() {
    const [hasDrawn, playing, time, exposure, samples, wait, method] = this.call("update");
    if (hasDrawn) this.engine.onCanvas(this.canvas, () => this.call("present", this.#screen, ...this.size));
    const isDone = wait === Infinity;
    const { duration } = this.subject;
    const status = {
      playing: Boolean(playing),
      time,
      duration,
      exposure,
      samples,
      isDone,
      renderer: renderers[method],
    };
    return { hasDrawn: Boolean(hasDrawn), status };
  }

  /** The picture on show, as a PNG. */
  async save() {
    const { engine } = this;
    const readback = engine.make("begin_saving", this.#viewer);
    let [pixels, width, height] = [0, 0, 0];
    while (!pixels) {
      await new Promise(requestAnimationFrame);
      [pixels, width, height] = engine.call("poll_saving", readback);
    }
    const bytes = new Uint8ClampedArray(engine.module.HEAPU8.subarray(pixels, pixels + width * height * 4));
    engine.destroy("image", BigInt(engine.read("made")));
    const sheet = new OffscreenCanvas(width, height);
    sheet.getContext("2d", { willReadFrequently: true })?.putImageData(new ImageData(bytes, width), 0, 0);
    return sheet.convertToBlob();
  }
}
