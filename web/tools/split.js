// split.js LINKED OUT BINARYEN: cuts the viewer's program in the folder LINKED in two, and writes both parts to OUT.
//
// program.wasm has the functions and the WGSL modules that a rehearsal uses, and rest.wasm has all others. So a new
// feature of the renderer costs a page nothing before its first picture, and no list has to be kept by hand.
import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { pretendEngine, rehearse } from "./rehearsal.js";

const [linked, out, binaryen] = process.argv.slice(2);
const features = ["simd", "bulk-memory", "bulk-memory-opt", "nontrapping-float-to-int", "sign-ext", "mutable-globals"];

/** @param {string} name */
const at = (name) => join(linked, name);

/** @param {string} tool @param {string[]} words */
const run = (tool, ...words) =>
  promisify(execFile)(join(binaryen, tool), [...words, ...features.map((name) => `--enable-${name}`)]);

/** Without comments and most spaces. Lines keep their numbers. @param {string} text */
const shrink = (text) =>
  text
    .replace(/ *\/\/.*|^ +/gm, "")
    .replace(/([,:;{(]) +| +([{}])|(?<=[\w)\]]) (=|\+|\*|\+=|->) (?=[\w(])/g, "$1$2$3");

function readShaders() {
  const folder = fileURLToPath(new URL("../../shaders", import.meta.url));
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".wgsl"));
  const fetched = names.filter((name) => !/^(gpu|pbr|std)\//.test(name)).sort(); // those are in every program
  return fetched.map((name) => [`diorama/${name}`, shrink(readFileSync(join(folder, name), "utf8"))]);
}

/** Adds the custom section that engine.js reads. @param {string} path @param {string[][]} shaders */
function withShaders(path, shaders) {
  const section = Buffer.from(`\x07shaders${JSON.stringify(Object.fromEntries(shaders))}`);
  const size = [0, 7, 14, 21].map((shift) => ((section.length >> shift) & 127) | (shift < 21 ? 128 : 0)); // LEB128
  return Buffer.concat([readFileSync(path), Buffer.from([0, ...size]), section]);
}

/** Writes which functions ran to a file, and returns the names of the modules that were read. @param {string} adapter */
async function profile(adapter) {
  const { default: instantiate } = await import(`data:text/javascript;base64,${readFileSync(at("program.js"), "base64")}`);
  const engine = await pretendEngine(instantiate, counting, adapter);
  engine.isComplete = true;
  await rehearse(engine);
  const { __write_profile: write, malloc } = /** @type {any} */ (engine.exports);
  const size = write(0, 0);
  const address = malloc(size);
  write(address, size);
  writeFileSync(at(`${adapter}.profile`), engine.module.HEAPU8.subarray(address, address + size));
  return Object.keys(engine.module.shaderCopies);
}

const shaders = readShaders();
await run("wasm-split", "--instrument", at("program.wasm"), "-o", at("counting.wasm"));
const counting = await WebAssembly.compile(withShaders(at("counting.wasm"), shaders));
const used = new Set([...(await profile("hardware")), ...(await profile("software"))]);
await run("wasm-split", "--merge-profiles", at("hardware.profile"), at("software.profile"), "-o", at("all.profile"));
const parts = ["-o1", at("first.wasm"), "-o2", at("rest.wasm")];
await run("wasm-split", at("program.wasm"), `--profile=${at("all.profile")}`, "--no-placeholders", ...parts);
const optimise = ["-Oz", "--low-memory-unused", "--zero-filled-memory", "--strip-debug", "--strip-producers"];
await Promise.all(["first.wasm", "rest.wasm"].map((name) => run("wasm-opt", at(name), ...optimise, "-o", at(name))));

mkdirSync(out, { recursive: true });
writeFileSync(join(out, "program.wasm"), withShaders(at("first.wasm"), shaders.filter(([name]) => used.has(name))));
writeFileSync(join(out, "rest.wasm"), withShaders(at("rest.wasm"), shaders.filter(([name]) => !used.has(name))));
