// The readers of OBJ, FBX, PLY, 3MF and USD. Each is a WebAssembly side module that is fetched when a file needs it, and
// linked into a running program as the WebAssembly tool conventions describe ("Dynamic Linking").
import { download } from "./sources.js";

/**
 * @typedef {object} Program
 * @property {WebAssembly.Memory} memory
 * @property {WebAssembly.Table} table Of its functions.
 * @property {(size: number) => number} allocate
 * @property {Map<string, number>} addresses In the table, of the functions that it lends.
 */

const STACK_SIZE = 2 << 20;

/** The names of a format's files say early which reader they will need. The content has the last word. */
const endings = { "3mf": /\.(3mf|model)/i, fbx: /\.(fbx|obj)/i, ply: /\.ply/i, usd: /\.usd/i };

/** Spelled out, so that bundlers find them. @type {Record<string, URL>} */
const urls = {
  "3mf": new URL("./decoders/3mf.wasm", import.meta.url),
  fbx: new URL("./decoders/fbx.wasm", import.meta.url),
  ply: new URL("./decoders/ply.wasm", import.meta.url),
  usd: new URL("./decoders/usd.wasm", import.meta.url),
};

/** @type {Map<string, WebAssembly.Module>} */
const compiled = new Map();

/** For each program, by its memory: the addresses of the readers' functions. */
const linked = new WeakMap();

/** The size and alignment of a module's data, and how many places it needs in the table. @param {WebAssembly.Module} module */
function needsOf(module) {
  const bytes = new Uint8Array(WebAssembly.Module.customSections(module, "dylink.0")[0]);
  let at = 0;
  const [, , dataSize, power, tableSize] = Array.from({ length: 5 }, () => {
    let number = 0;
    for (let shift = 0, byte = 128; byte & 128; shift += 7) number |= ((byte = bytes[at++]) & 127) << shift;
    return number;
  });
  return { dataSize, alignment: Math.max(2 ** power, 16), tableSize };
}

/** The module has a stack of its own, after its data. @param {WebAssembly.Module} module @param {Program} program */
function link(module, { memory, table, allocate, addresses }) {
  const { dataSize, alignment, tableSize } = needsOf(module);
  const block = allocate(alignment + dataSize + STACK_SIZE) >>> 0;
  if (!block) throw new Error("There is no memory for the reader.");
  const start = Math.ceil(block / alignment) * alignment;
  new Uint8Array(memory.buffer).fill(0, start, start + dataSize);
  const variable = (/** @type {number} */ value) => new WebAssembly.Global({ value: "i32", mutable: true }, value);
  const lent = [...addresses];
  const { exports } = new WebAssembly.Instance(module, {
    env: {
      ...Object.fromEntries(lent.map(([name, address]) => [name, table.get(address)])),
      memory,
      __indirect_function_table: table,
      __memory_base: start,
      __table_base: table.grow(tableSize),
      __stack_pointer: variable((start + dataSize + STACK_SIZE) & ~15),
    },
    "GOT.func": Object.fromEntries(lent.map(([name, address]) => [name, variable(address)])),
  });
  /** @type {(() => void) | undefined} */ (exports.__wasm_apply_data_relocs)?.();
  const readers = Object.entries(exports).filter(([name]) => name.startsWith("dio_read_"));
  return readers.map(([name, reader]) => [name, table.grow(1, reader)]);
}

export class Readers {
  /** @type {Set<string>} */
  #wanted = new Set();

  /** @param {string} names Text with files' names in it, such as a zip's directory. */
  expect(names) {
    for (const [module, ending] of Object.entries(endings)) if (ending.test(names)) this.#wanted.add(module);
  }

  /** The function's address, or 0 until fetchWanted has run. @param {string} module @param {string} name @param {Program} program */
  find(module, name, program) {
    const code = compiled.get(module);
    if (!code) return (this.#wanted.add(module), 0);
    if (!linked.get(program.memory)?.has(name))
      linked.set(program.memory, new Map([...(linked.get(program.memory) ?? []), ...link(code, program)]));
    return linked.get(program.memory).get(name);
  }

  get isWanting() {
    return this.#wanted.size > 0;
  }

  /** Says whether any was wanted. */
  async fetchWanted() {
    const wanted = [...this.#wanted];
    this.#wanted.clear();
    for (const module of wanted.filter((name) => !compiled.has(name))) {
      const bytes = await download(urls[module]);
      compiled.set(module, await WebAssembly.compile(bytes));
    }
    return wanted.length > 0;
  }
}
