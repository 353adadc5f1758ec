// Finds the static data that some functions of a WebAssembly program can reach, from the linker's relocations, and moves
// the other data elsewhere. The formats are those of the WebAssembly tool conventions ("Linking").

class Reader {
  at = 0;

  /** @param {Buffer} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  /** LEB128. A signed one is right if it is not negative. */
  number() {
    let value = 0;
    for (let scale = 1, byte = 128; byte & 128; scale *= 128) value += ((byte = this.bytes[this.at++]) & 127) * scale;
    return value;
  }

  /** Bytes that follow their length. */
  block() {
    const length = this.number();
    return this.bytes.subarray(this.at, (this.at += length));
  }

  /** @template T @param {() => T} read */
  list(read) {
    return Array.from({ length: this.number() }, read);
  }
}

/** @typedef {{start: number, end: number}} Range */

const [CODE, DATA, SYMBOL_TABLE] = [10, 11, 8];
const ADDRESS_SIZE = 5; // in code, where the linker pads it
const [DATA_SYMBOL, SECTION_SYMBOL, UNDEFINED, EXPLICIT_NAME] = [1, 3, 0x10, 0x40];
/** The kinds of relocation that give an address in memory, and the others that have an addend. */
const [addressKinds, offsetKinds] = [
  [3, 4, 5, 11, 21, 23],
  [8, 9],
];

/** The contents of the sections, by id or by name. They are views of `program`. @param {Buffer} program */
function sectionsOf(program) {
  /** @type {Map<number | string, Buffer>} */
  const sections = new Map();
  for (const reader = Object.assign(new Reader(program), { at: 8 }); reader.at < program.length;) {
    const [id, body] = [reader.number(), new Reader(reader.block())];
    sections.set(id || body.block().toString(), body.bytes.subarray(body.at));
  }
  return sections;
}

/** @param {Buffer | undefined} bytes */
function readerOf(bytes) {
  if (!bytes) throw new Error("The program must be linked with --emit-relocs.");
  return new Reader(bytes);
}

/** Each with its address, and its place in the section. @param {Map<number | string, Buffer>} sections */
function segmentsOf(sections) {
  const reader = readerOf(sections.get(DATA));
  return reader.list(() => {
    const [, , address] = [reader.number(), reader.number(), reader.number(), reader.number()]; // 0, i32.const N, end
    const bytes = reader.block();
    return { address, bytes, start: reader.at - bytes.length };
  });
}

/** Where each symbol's bytes are in the data section; nothing for other symbols. @param {Map<number | string, Buffer>} sections */
function symbolsOf(sections) {
  const [linking, segments] = [readerOf(sections.get("linking")), segmentsOf(sections)];
  linking.number(); // the version
  while (linking.number() !== SYMBOL_TABLE) linking.block();
  const table = new Reader(linking.block());
  return table.list(() => {
    const [kind, flags] = [table.number(), table.number()];
    if (kind !== DATA_SYMBOL) table.number();
    const hasName =
      kind === DATA_SYMBOL || (kind !== SECTION_SYMBOL && (!(flags & UNDEFINED) || flags & EXPLICIT_NAME));
    if (hasName) table.block();
    if (kind !== DATA_SYMBOL || flags & UNDEFINED) return undefined;
    const [segment, offset, size] = [segments[table.number()], table.number(), table.number()];
    return segment && { start: segment.start + offset, end: segment.start + offset + size }; // zeros have no segment
  });
}

/** The addresses that a section holds: where, and of which symbol. @param {Buffer | undefined} relocations */
function referencesIn(relocations) {
  const reader = readerOf(relocations);
  reader.number(); // the section
  return reader
    .list(() => {
      const [kind, at, symbol] = [reader.number(), reader.number(), reader.number()];
      if (addressKinds.includes(kind) || offsetKinds.includes(kind)) reader.number();
      return addressKinds.includes(kind) ? [{ at, symbol }] : [];
    })
    .flat();
}

/**
 * The function that is called next, if nothing but plain instructions lead from `at` to that call.
 * @param {Buffer} code @param {number} at
 */
function nextCall(code, at) {
  const [BLOCK, CALL, I32_CONST, I64_CONST] = [0x02, 0x10, 0x41, 0x42];
  for (const reader = Object.assign(new Reader(code), { at }); ;) {
    const opcode = code[reader.at++];
    const isIn = (/** @type {number} */ first, /** @type {number} */ last) => opcode >= first && opcode <= last;
    if (opcode === CALL) return reader.number();
    if (isIn(0x28, 0x3e))
      (reader.number(), reader.number()); // loads and stores
    else if (opcode === BLOCK || isIn(0x20, 0x24) || isIn(I32_CONST, I64_CONST))
      reader.number(); // and variables
    else if (!isIn(0x45, 0xc4) && !isIn(0x1a, 0x1b)) return undefined; // arithmetic, drop and select
  }
}

/**
 * For each byte of the data section, whether the chosen functions can reach it. What they only pass to other functions does
 * not count, since such a call is the end of them. That leaves out most error messages.
 * @param {Map<number | string, Buffer>} sections @param {(index: number) => boolean} isChosen By place in the code section.
 * @param {number} imports How many functions are numbered before those.
 */
function findReachable(sections, isChosen, imports) {
  const code = readerOf(sections.get(CODE));
  const inChosen = new Uint8Array(code.bytes.length);
  code
    .list(() => [code.at, (code.block(), code.at)])
    .forEach(([start, end], i) => inChosen.fill(Number(isChosen(i)), start, end));
  const [symbols, pointers] = [symbolsOf(sections), referencesIn(sections.get("reloc.DATA"))];
  const reachable = new Uint8Array(readerOf(sections.get(DATA)).bytes.length);
  const seen = new Set();
  let found = referencesIn(sections.get("reloc.CODE")).filter(({ at }) => {
    const callee = (nextCall(code.bytes, at + ADDRESS_SIZE) ?? -1) - imports;
    return inChosen[at] && (callee < 0 || isChosen(callee));
  });
  while (found.length) {
    for (const { symbol } of found) {
      seen.add(symbol);
      if (symbols[symbol]) reachable.fill(1, symbols[symbol].start, symbols[symbol].end);
    }
    found = pointers.filter(({ at, symbol }) => reachable[at] && !seen.has(symbol));
  }
  return reachable;
}

/**
 * Zeroes in `program` the data that the chosen functions cannot reach. It returns that data as an image of memory from
 * address 0, which is zero wherever the program has kept its own.
 * @param {Buffer} program @param {(index: number) => boolean} isChosen
 */
export function takeOtherData(program, isChosen) {
  const sections = sectionsOf(program);
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(new Uint8Array(program))).filter(
    ({ kind }) => kind === "function",
  );
  const [reachable, segments] = [findReachable(sections, isChosen, imports.length), segmentsOf(sections)];
  const image = Buffer.alloc(Math.max(...segments.map(({ address, bytes }) => address + bytes.length)));
  for (const { address, bytes, start } of segments) {
    for (let i = 0; i < bytes.length; i++) if (!reachable[start + i]) [image[address + i], bytes[i]] = [bytes[i], 0];
  }
  return image;
}

/** @param {number} id @param {Buffer[]} contents */
function sectionOf(id, ...contents) {
  const body = Buffer.concat(contents);
  const size = [0, 7, 14, 21].map((shift) => ((body.length >> shift) & 127) | (shift < 21 ? 128 : 0)); // LEB128
  return Buffer.concat([Buffer.from([id, ...size]), body]);
}

/** @param {string} name Of under 128 bytes. @param {string | Buffer} content */
export const customSection = (name, content) =>
  sectionOf(0, Buffer.from([name.length]), Buffer.from(name), Buffer.from(content));

/** The same program, with no custom section but the list of its features. @param {Buffer} program */
export function withoutRelocations(program) {
  const kept = [...sectionsOf(program)].flatMap(([id, body]) => {
    if (typeof id === "number") return sectionOf(id, body);
    return id === "target_features" ? customSection(id, body) : [];
  });
  return Buffer.concat([program.subarray(0, 8), ...kept]);
}
