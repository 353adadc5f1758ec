// Gets ready all that the library will ask for while it loads a file, because C cannot wait in a browser: the file, the
// files that a model names, its decoded pictures, and the decoder of its compression. Whatever is wrong with a model is
// passed over here, and left for the library to report.
//
// Only glTF is looked into here. Of other formats, a load notes what it lacked, and addWanted gets that for another try.
import { hasText, Pictures } from "./pictures.js";
import { Readers } from "./readers.js";
import { decodePercents, download, encodePath, folderOf, nameOf, normalize } from "./sources.js";

/** @typedef {import("./pictures.js").Bytes} Bytes */

/** @typedef {import("./sources.js").Source} Source */

/** @param {Bytes} bytes @returns {{json: any, binary?: Bytes}} */
function splitModel(bytes) {
  const parse = (/** @type {Bytes} */ text) => JSON.parse(new TextDecoder().decode(text).replace(/\0+$/, ""));
  if (!hasText(bytes, 0, "glTF")) return { json: parse(bytes) };
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  /** @type {{json: any, binary?: Bytes}} */
  const model = { json: undefined };
  for (let at = 12; at + 8 <= bytes.length && !model.binary; at += 8 + view.getUint32(at, true)) {
    const chunk = bytes.subarray(at + 8, at + 8 + view.getUint32(at, true));
    if (hasText(bytes, at + 4, "JSON")) model.json ??= parse(chunk);
    if (hasText(bytes, at + 4, "BIN\0")) model.binary = chunk;
  }
  return model;
}

/** @param {Bytes} bytes */
function findModel(bytes) {
  if (!/^(glTF|\s*\{)/.test(new TextDecoder().decode(bytes.subarray(0, 4096)))) return undefined;
  try {
    const model = splitModel(bytes);
    return model.json ? model : undefined;
  } catch {
    return undefined;
  }
}

/** @type {Promise<any> | undefined} */
let draco;

async function fetchDraco() {
  const [{ default: instantiate }, wasmBinary] = await Promise.all([
    import("./decoders/draco.js"),
    download(new URL("./decoders/draco.wasm", import.meta.url)),
  ]);
  return instantiate({ wasmBinary });
}

async function fetchMeshopt() {
  const { MeshoptDecoder } = await import("./decoders/meshopt.js");
  await MeshoptDecoder.ready;
  return MeshoptDecoder;
}

/** What the library finds in `Module.prepared`. */
export class Prepared {
  pictures = new Pictures();
  readers = new Readers();
  /** @type {any} */ draco;
  /** @type {any} */ meshopt;
  /** @type {Map<string, Bytes>} */
  #files = new Map();
  /** @type {Map<string, Promise<Bytes>>} */
  #reads = new Map();
  /** @type {Map<string, [number, number]>} */
  #progress = new Map();
  /** Each search of the library's, and the places that are still to be tried for it. @type {Map<string, string[]>} */
  #searches = new Map();
  /** Why each file that was asked for could not be had, by its path. @type {Map<string, unknown>} */
  failures = new Map();
  /** What the file itself is. @type {"glTF" | "picture" | "other"} */ kind = "other";
  /** Those that a glTF says it uses. @type {string[]} */ extensions = [];
  #onProgress;
  #signal;

  /** @param {import("./sources.js").OnProgress} [onProgress] Hears of all files together. @param {AbortSignal} [signal] */
  constructor(onProgress, signal) {
    this.#onProgress = onProgress;
    this.#signal = signal;
  }

  /** @param {Source} source @param {string} path */
  #read(source, path) {
    /** @type {import("./sources.js").OnProgress} */
    const onProgress = (loaded, total) => {
      const all = [...this.#progress.set(path, [loaded, total]).values()];
      const sum = (/** @type {number} */ column) => all.reduce((before, row) => before + row[column], 0);
      this.#onProgress?.(sum(0), sum(1));
    };
    const reading =
      this.#reads.get(path) ??
      source.read(path, onProgress, this.#signal).then(
        (bytes) => (this.#files.set(path, bytes), bytes),
        (error) => (this.failures.set(path, error), Promise.reject(error)),
      );
    this.#reads.set(path, reading);
    return reading;
  }

  /** Fetches only what the library would agree to read. @param {Source} source @param {string} uri */
  async #readUri(source, uri) {
    if (/^data:/i.test(uri)) return download(uri);
    if (/^([a-z\d+.-]+:)?[/\\]/i.test(uri)) throw new Error("not a relative address");
    const readAs = async (/** @type {string} */ name) => {
      const path = normalize(folderOf(source.path) + name);
      if (!path.startsWith(source.root) || path.startsWith("../")) throw new Error("outside the root");
      return this.#read(source, path);
    };
    return readAs(decodePercents(uri)).catch(() => readAs(uri));
  }

  /** @param {Source} source @param {{json: any, binary?: Bytes}} model */
  async #addPartsOf(source, { json, binary }) {
    /** @type {any[][]} */
    const [buffers, images] = [json.buffers, json.images].map((list) => (Array.isArray(list) ? list : []));
    const contents = buffers.map(async ({ uri, extensions }) => {
      const isFallback = Object.values(extensions ?? {}).some((extension) => extension.fallback);
      return uri && !isFallback ? this.#readUri(source, uri) : binary;
    });
    const pictures = images.map(async ({ uri, bufferView }) => {
      if (bufferView === undefined) return this.pictures.add(await this.#readUri(source, uri));
      const { buffer, byteOffset = 0, byteLength } = json.bufferViews[bufferView];
      const bytes = await contents[buffer];
      if (bytes) await this.pictures.add(bytes.subarray(byteOffset, byteOffset + byteLength));
    });
    await Promise.allSettled([...contents, ...pictures]);
  }

  /** The library does not rely on "extensionsUsed", so neither does this. @param {any} json */
  async #addDecodersOf(json) {
    const text = JSON.stringify([json.meshes, json.bufferViews]);
    if (text.includes('_meshopt_compression"')) this.meshopt = await fetchMeshopt();
    if (!text.includes('"KHR_draco_mesh_compression"')) return;
    this.draco = await (draco ??= fetchDraco()).catch((error) => {
      draco = undefined;
      throw error;
    });
  }

  /** Fails only if the file itself, or a decoder, cannot be had. @param {Source} source */
  async add(source) {
    const bytes = await this.#read(source, source.path);
    await this.pictures.add(bytes);
    const model = findModel(bytes);
    this.kind = model ? "glTF" : this.pictures.find(bytes) ? "picture" : "other";
    this.extensions = [model?.json.extensionsUsed ?? []].flat();
    if (model) await Promise.all([this.#addPartsOf(source, model), this.#addDecodersOf(model.json)]);
    const directory = hasText(bytes, 0, "PK") ? new TextDecoder().decode(bytes.subarray(-1024)) : "";
    if (!model) this.readers.expect(nameOf(source.path) + directory);
    await this.readers.fetchWanted();
  }

  /** Whether the last load lacked anything that has not been looked for. */
  get isWanting() {
    return (
      this.readers.isWanting || this.pictures.isWanting || [...this.#searches.values()].some(({ length }) => length)
    );
  }

  /** Notes a file that the library looks for. A server is asked in only three places. @param {string} folder @param {string} name */
  want(folder, name) {
    const from = folder ? `${folder}/` : "";
    const places = new Set([
      /^([a-z]:)?\//i.test(name) ? nameOf(name) : name,
      nameOf(name),
      `textures/${nameOf(name)}`,
    ]);
    if (!this.#searches.has(from + name))
      this.#searches.set(
        from + name,
        [...places].map((place) => from + place),
      );
  }

  /** @param {Source} source @param {string[]} places Is emptied. */
  async #addFirstOf(source, places) {
    for (const place of places.splice(0)) {
      const bytes = await this.#readUri(source, encodePath(place)).catch(() => undefined);
      if (bytes) return (await this.pictures.add(bytes), true);
    }
    return false;
  }

  /** Gets what the last load lacked, and says whether another would now go further. @param {Source} source */
  async addWanted(source) {
    const files = [...this.#searches.values()].map((places) => this.#addFirstOf(source, places));
    return (await Promise.all([this.readers.fetchWanted(), this.pictures.addWanted(), ...files])).includes(true);
  }

  /** A file that has been read. @param {string} path */
  bytesOf(path) {
    return this.#files.get(normalize(path));
  }

  /** Puts the files into a program's file system. @param {any} module */
  mount(module) {
    if (!module.FS) throw new Error("To be given files, link the program with -sEXPORTED_RUNTIME_METHODS=FS.");
    module.prepared = this;
    for (const [path, bytes] of this.#files) {
      module.FS.mkdirTree(`/${folderOf(path)}`);
      module.FS.writeFile(`/${path}`, bytes, { canOwn: true });
    }
  }
}

/**
 * For run(): gets files of the page's server ready, each at the path that the page calls it by.
 * @param {string[]} paths
 */
export async function prepare(paths) {
  const prepared = new Prepared();
  /** @type {Source["read"]} */
  const read = (path) => download(new URL(encodePath(path), document.baseURI));
  await Promise.all(paths.map(normalize).map((path) => prepared.add({ path, root: folderOf(path), read })));
  return prepared;
}
