// split.js LINKED OUT BINARYEN: cuts the viewer's program in the folder LINKED in two, and writes both parts to OUT.
//
// program.wasm has the functions and WGSL modules that a dry run uses, and their data. rest.wasm has all others. So a
// new feature of the renderer costs a page nothing before its first picture, and no list has to be kept by hand.
import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { pretendEngine, dryRun } from "./dry_run.js";
import { customSection, takeOtherData, withoutRelocations } from "./wasm_data.js";

const [linked, out, binaryen] = process.argv.slice(2);

/** @param {string} name */
const at = (name) => join(linked, name);

/** @param {string} tool @param {string[]} words */
const run = (tool, ...words) => promisify(execFile)(join(binaryen, tool), words);

/** Without comments, line ends and most spaces. @param {string} text */
const shrink = (text) =>
  text
    .replace(/ *\/\/.*|^ +/gm, "")
    .replace(/([,:;{(]) +| +([{}])|(?<=[\w)\]]) (=|\+|\*|\+=|->) (?=[\w(])/g, "$1$2$3")
    .replace(/([,;{}(])\n+/g, "$1");

function readShaders() {
  const folder = fileURLToPath(new URL("../../shaders", import.meta.url));
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".wgsl"));
  return names.sort().map((name) => [`diorama/${name}`, shrink(readFileSync(join(folder, name), "utf8"))]);
}

/** With the sections that engine.js reads. @param {string} name @param {string[][]} shaders @param {Buffer} [data] */
function finished(name, shaders, data = Buffer.alloc(0)) {
  const texts = JSON.stringify(Object.fromEntries(shaders));
  return Buffer.concat([readFileSync(at(name)), customSection("shaders", texts), customSection("data", data)]);
}

/** Writes which functions ran to a file, and returns the names of the modules that were read. @param {string} adapter */
async function profile(adapter) {
  const { default: instantiate } = await import(
    `data:text/javascript;base64,${readFileSync(at("program.js"), "base64")}`
  );
  const engine = await pretendEngine(instantiate, counting, adapter);
  engine.isComplete = true;
  await dryRun(engine);
  const { __write_profile: write, malloc } = /** @type {any} */ (engine.exports);
  const size = write(0, 0);
  const address = malloc(size);
  write(address, size);
  writeFileSync(at(`${adapter}.profile`), engine.module.HEAPU8.subarray(address, address + size));
  return Object.keys(engine.module.shaderCopies);
}

const [program, shaders] = [readFileSync(at("program.wasm")), readShaders()];
writeFileSync(at("whole.wasm"), withoutRelocations(program));
await run("wasm-split", "--instrument", at("whole.wasm"), "-o", at("counting.wasm"));
const counting = await WebAssembly.compile(finished("counting.wasm", shaders));
const used = new Set([...(await profile("hardware")), ...(await profile("software"))]);

// A profile is a hash of 8 bytes, and then for each function when it first ran, or 0.
const times = ["hardware", "software"].map((adapter) => readFileSync(at(`${adapter}.profile`)));
const hasRun = (/** @type {number} */ index) => times.some((each) => each.readUint32LE(8 + 4 * index));
const otherData = takeOtherData(program, hasRun);
const kept = [...Array(times[0].length / 4 - 2).keys()].filter(hasRun); // an unnamed function goes by its number
writeFileSync(at("kept.txt"), kept.join("\n"));
writeFileSync(at("whole.wasm"), withoutRelocations(program));
const parts = ["-o1", at("first.wasm"), "-o2", at("rest.wasm")];
await run("wasm-split", at("whole.wasm"), `--keep-funcs=@${at("kept.txt")}`, "--no-placeholders", ...parts);
const optimise = ["-Oz", "--low-memory-unused", "--zero-filled-memory"];
await Promise.all(["first.wasm", "rest.wasm"].map((name) => run("wasm-opt", at(name), ...optimise, "-o", at(name))));

mkdirSync(out, { recursive: true });
const shadersIf = (/** @type {boolean} */ isUsed) => shaders.filter(([name]) => used.has(name) === isUsed);
writeFileSync(join(out, "program.wasm"), finished("first.wasm", shadersIf(true)));
writeFileSync(join(out, "rest.wasm"), finished("rest.wasm", shadersIf(false), otherData));
