// What scripts have changed in the model's materials. It is kept here, so that it outlasts a view.
import { Prepared } from "../files.js";
import { fromAddress, fromChosen } from "../sources.js";
import { EngineEnded } from "./engine.js";

/** @typedef {import("../sources.js").Source} Source */
/** @typedef {import("./view.js").View} View */
/** By glTF's names. A map is a Source, or null for none. @typedef {Record<string, any>} Changes */

/** How many numbers each has, in the order of page_factor. */
const factors = Object.entries({
  ...{ baseColorFactor: 4, metallicFactor: 1, roughnessFactor: 1, emissiveFactor: 3, emissiveStrength: 1 },
  ...{ normalScale: 1, alphaCutoff: 1, clearcoatFactor: 1, clearcoatRoughnessFactor: 1, sheenColorFactor: 3 },
  ...{ sheenRoughnessFactor: 1, transmissionFactor: 1, ior: 1, specularFactor: 1, iridescenceFactor: 1 },
});
/** In the order of dio_map_slot. */
const maps = ["baseColor", "metallicRoughness", "normal", "occlusion", "emissive"].map((name) => `${name}Texture`);
/** In the order of dio_alpha_mode. */
const alphaModes = [undefined, "OPAQUE", "MASK", "BLEND"];

/** @param {string} name @param {any} value */
function check(name, value) {
  const count = factors.find(([each]) => each === name)?.[1];
  if (count) {
    const numbers = count === 4 && value?.length === 3 ? [...value, 1] : count > 1 ? Array.from(value ?? []) : [value];
    const isGood =
      numbers.length === count && numbers.every((each) => typeof each === "number" && each >= 0 && each < 1e30);
    if (isGood) return numbers;
    throw new RangeError(`${name} takes ${count > 1 ? `${count} numbers` : "a number"} of 0 or more.`);
  }
  if (name === "alphaMode" && value && alphaModes.includes(value)) return value;
  if (name === "alphaMode") throw new RangeError("alphaMode takes OPAQUE, MASK or BLEND.");
  if (!maps.includes(name)) throw new RangeError(`A material has no ${name}.`);
  return value instanceof Blob ? fromChosen(new Map([["picture", value]]), "picture") : value && fromAddress(value);
}

/** @param {View} view @param {Source} source */
async function loadPicture(view, source) {
  if (view.images.has(source)) return;
  const prepared = new Prepared();
  try {
    await prepared.add(source);
    if (!view.isDestroyed) view.images.set(source, view.engine.loadImage(prepared, source));
  } finally {
    prepared.pictures.close();
  }
}

/** The numbers of a factor of the open material. @param {View} view @param {number} index @returns {Float32Array} */
function numbersOf({ engine }, index) {
  const start = (engine.read("factor", index) >>> 0) / 4;
  return engine.module.HEAPF32.subarray(start, start + factors[index][1]);
}

export class Materials {
  /** By the material's index. @type {Map<number, Changes>} */ #changes = new Map();
  /** Changes take effect in the order of their calls, however long their pictures take. @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #waiting = 0;

  get isBusy() {
    return this.#waiting > 0;
  }

  /** @param {() => Promise<void>} job */
  #enqueue(job) {
    this.#waiting++;
    const done = this.#queue.then(job).finally(() => this.#waiting--);
    this.#queue = done.catch(() => {});
    return done;
  }

  /** Opens a material in the program, with its changes. @param {View} view @param {number} index */
  #open(view, index) {
    const [{ engine }, changes = {}] = [view, this.#changes.get(index)];
    engine.call("open_material", view.model, index);
    factors.forEach(([name], i) => changes[name] && numbersOf(view, i).set(changes[name]));
    maps.forEach(
      (name, slot) => name in changes && engine.read("set_map", slot, view.images.get(changes[name])?.id ?? 0n),
    );
    if (changes.alphaMode) engine.read("set_alpha_mode", alphaModes.indexOf(changes.alphaMode));
  }

  /** @param {View} view @param {number} index */
  #apply(view, index) {
    this.#open(view, index);
    view.call("set_material", index, this.#changes.has(index));
    const used = new Set([...this.#changes.values()].flatMap(Object.values));
    for (const [source, image] of view.images) if (!used.has(source)) (view.images.delete(source), image.destroy());
  }

  /** @param {View} view @param {number} index */
  get(view, index) {
    this.#open(view, index);
    const values = factors.map(([name, count], i) => [
      name,
      count > 1 ? [...numbersOf(view, i)] : numbersOf(view, i)[0],
    ]);
    return {
      name: view.lists.materialNames[index],
      ...Object.fromEntries(values),
      alphaMode: alphaModes[view.engine.read("alpha_mode")],
      textures: maps.filter((_, slot) => view.engine.read("has_map", slot)),
    };
  }

  /**
   * Changes all or nothing.
   * @param {() => View | undefined} currentView @param {number} index @param {object | null} given Null undoes all changes.
   */
  set(currentView, index, given) {
    const changes = Object.fromEntries(Object.entries(given ?? {}).map(([name, value]) => [name, check(name, value)]));
    const all = this.#changes;
    return this.#enqueue(async () => {
      const view = currentView();
      if (all !== this.#changes) return; // another model has come
      await this.#loadPictures(view, [changes]);
      if (given) all.set(index, { ...all.get(index), ...changes });
      else all.delete(index);
      if (all === this.#changes) this.#applyIfLive(view, [index]);
    });
  }

  /** Gives a new view the changes, or forgets them if it has another model. @param {View} view @param {boolean} isSameModel */
  async restore(view, isSameModel) {
    if (!isSameModel) this.#changes = new Map();
    const all = this.#changes;
    if (!isSameModel || !(all.size || this.isBusy)) return;
    await this.#enqueue(async () => {
      await this.#loadPictures(view, [...all.values()]);
      this.#applyIfLive(view, [...all.keys()]);
    });
  }

  /** @param {View | undefined} view @param {Changes[]} list */
  async #loadPictures(view, list) {
    const sources = list.flatMap((changes) => maps.map((name) => changes[name]).filter(Boolean));
    try {
      await view?.engine.complete();
      if (view) await Promise.all(sources.map((source) => loadPicture(view, source)));
    } catch (error) {
      if (!(error instanceof EngineEnded)) throw error;
    }
  }

  /** The next view gets them otherwise. @param {View | undefined} view @param {number[]} indices */
  #applyIfLive(view, indices) {
    try {
      if (view && !view.isDestroyed) for (const index of indices) this.#apply(view, index);
    } catch (error) {
      if (!(error instanceof EngineEnded)) throw error;
    }
  }
}
