// Chromium's shader compiler is stricter than the native one. Dawn's null back end runs it without a browser or a GPU.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { create } from "webgpu";
import { root, runNative } from "./harness.js";

const filesIn = (folder) =>
  readdirSync(join(root, folder), { recursive: true }).filter((name) => name.endsWith(".wgsl"));
const builtIn = filesIn("shaders").map((name) => `diorama/${name.replace(/\.wgsl$/, "")}`);
const ofExamples = filesIn("examples").map((name) => join(root, "examples", name));

const { stdout } = await runNative("tests/bin/list_shaders", [...builtIn, ...ofExamples]);
const shaders = [...new Set(stdout.split("\f").filter(Boolean))].map((record) => {
  const end = record.indexOf("\n");
  return { modules: record.slice(0, end).trim().split("\t"), code: record.slice(end + 1) };
});

const gpu = create(["backend=null"]);

async function messagesFor(code) {
  const device = await (await gpu.requestAdapter()).requestDevice();
  const messages = [];
  for (const text of code) {
    device.pushErrorScope("validation");
    const info = await device.createShaderModule({ code: text }).getCompilationInfo();
    await device.popErrorScope();
    const lines = text.split("\n");
    messages.push(
      info.messages.map(({ type, message, lineNum }) => `${type}: ${message}: ${lines[lineNum - 1]?.trim()}`),
    );
  }
  device.destroy();
  return messages;
}

test("every module that is shipped is part of a shader that is checked", () => {
  const seen = new Set(shaders.flatMap(({ modules }) => modules.map((name) => name.replace(/\.wgsl$/, ""))));
  const missed = [...builtIn, ...ofExamples].filter((name) => !seen.has(name.replace(/\.wgsl$/, "")));
  assert.deepEqual(missed, [], "have list_shaders.c draw a scene that needs these");
});

const entryPointsOf = (code) =>
  [...code.matchAll(/@(?:vertex|fragment|compute)\b[^{]*?\bfn (\w+)/g)].map(([, name]) => name);

// Linking leaves out the unused parts of an import, so a module with entry points must also be the root of a shader.
test("so is every entry point", () => {
  const bare = (name) => name.replace(/\.wgsl$/, "");
  const linked = new Set(
    shaders.flatMap(({ modules, code }) => entryPointsOf(code).map((entry) => `${bare(modules[0])}: ${entry}`)),
  );
  const shipped = filesIn("shaders").flatMap((file) =>
    entryPointsOf(readFileSync(join(root, "shaders", file), "utf8")).map((entry) => `diorama/${bare(file)}: ${entry}`),
  );
  assert.ok(shipped.length > 0);
  assert.deepEqual(
    shipped.filter((entry) => !linked.has(entry)),
    [],
  );
});

test("Tint accepts them all, with no warning", async (t) => {
  const messages = await messagesFor(shaders.map(({ code }) => code));
  t.diagnostic(`${shaders.length} shaders`);
  const complaints = messages.flatMap((list, i) => list.map((message) => `${shaders[i].modules[0]}: ${message}`));
  assert.deepEqual([...new Set(complaints)], []);
});

test("Tint refuses what only naga accepts", async () => {
  const [messages] = await messagesFor(["fn f(a: u32) -> u32 { return a << 1 | a; }"]);
  assert.match(messages[0], /^error: mixing/);
});
