// first_picture.js SITE MODEL...: the download and the time to a first picture of <diorama-viewer> and of <model-viewer>.
//
// Each run is a new browser with empty caches, and the subjects take turns. The time is from the start of navigation until
// a screenshot has the model in it. Files are sent with gzip -9 over a link of 10 Mbit/s and 40 ms.
// RUNS sets their number, CHROMIUM the browser, and GPU=1 lets it use the machine's GPU in place of its software one.
/* global Buffer, console, process, URL */
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

const [site, ...models] = process.argv.slice(2);
const peer = fileURLToPath(new URL("node_modules/@google/model-viewer/dist/model-viewer.min.js", import.meta.url));
const runs = Number(process.env.RUNS ?? 5);
const software = ["--use-vulkan=swiftshader", "--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
const flags = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  ...(process.env.GPU ? ["--use-angle=vulkan"] : software),
];

const subjects = {
  "model-viewer": '<script type="module" src="/peer.js"></script><model-viewer',
  "Diorama on WebGPU": '<script type="module" src="/diorama-viewer.js"></script><diorama-viewer backend="webgpu"',
  "Diorama on WebGL2": '<script type="module" src="/diorama-viewer.js"></script><diorama-viewer backend="gl"',
};

// The bytes that had come when the subject said that it had drawn. Its work may not have reached the screen by then.
const timing = `<script>
  window.loaded = new Promise((resolve) => document.addEventListener("load", ({ target }) => {
    const files = performance.getEntriesByType("resource").filter(({ name }) => !name.endsWith(".glb"));
    if (/viewer/.test(target.localName)) resolve(files.reduce((sum, file) => sum + file.encodedBodySize, 0));
  }, true));
</script>`;

/** Whether a fiftieth of the viewer's middle is other than the page's white. @param {import("playwright-core").CDPSession} session */
async function showsModel(session) {
  const clip = { x: 58, y: 58, width: 300, height: 300, scale: 1 };
  const { data } = await session.send("Page.captureScreenshot", { clip, optimizeForSpeed: true });
  const pixels = PNG.sync.read(Buffer.from(data, "base64")).data;
  return pixels.filter((value, i) => i % 4 === 2 && value < 240).length > (clip.width * clip.height) / 50;
}

/** @type {Record<string, string>} */
const types = { ".js": "text/javascript", ".wasm": "application/wasm", "": "text/html" };
/** @type {Map<string, Buffer>} */
const zipped = new Map();
let [page, model] = ["", ""];

/** @param {string} path */
function contentOf(path) {
  if (path === "/") return gzipSync(page);
  const file = path === "/peer.js" ? peer : path === "/model.glb" ? model : join(site, path);
  if (!zipped.has(file)) zipped.set(file, gzipSync(readFileSync(file), { level: 9 }));
  return zipped.get(file);
}

const server = createServer(({ url = "/" }, response) => {
  const headers = { "content-type": types[extname(url)] ?? "model/gltf-binary", "content-encoding": "gzip" };
  response.writeHead(200, headers).end(contentOf(url));
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(0)));
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

/** @param {string} opening The subject's markup, up to its attributes. @returns {Promise<{milliseconds: number, bytes: number}>} */
async function measure(opening) {
  page = `<!doctype html><link rel="icon" href="data:,">${timing}${opening} src="model.glb" style="width: 400px; height: 400px">`;
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium", args: flags });
  try {
    const tab = await browser.newPage();
    const link = { offline: false, latency: 40, downloadThroughput: 10e6 / 8, uploadThroughput: 10e6 / 8 };
    const session = await tab.context().newCDPSession(tab);
    await session.send("Network.enable");
    await session.send("Network.emulateNetworkConditions", link);
    await tab.goto(`http://127.0.0.1:${port}/`, { waitUntil: "commit" });
    await tab.waitForFunction("'loaded' in window");
    const [bytes, started] = await tab.evaluate("loaded.then((bytes) => [bytes, performance.timeOrigin])");
    while (!(await showsModel(session))) if (Date.now() - started > 60_000) throw new Error("No model is shown.");
    return { milliseconds: Date.now() - started, bytes };
  } finally {
    await browser.close();
  }
}

for (const name of ["/peer.js", "/viewer/program.wasm", "/viewer/rest.wasm", "/translator.wasm"]) contentOf(name);
console.log("model\tsubject\tKB\tmedian ms\tall ms");
for (model of models) {
  contentOf("/model.glb");
  const results = Object.entries(subjects).map(([name, opening]) => ({
    name,
    opening,
    bytes: 0,
    times: /** @type {number[]} */ ([]),
  }));
  for (let run = 0; run < runs; run++) {
    for (const result of results) {
      const { milliseconds, bytes } = await measure(result.opening);
      result.bytes = Math.max(result.bytes, bytes);
      result.times.push(Math.round(milliseconds));
    }
  }
  for (const { name, bytes, times } of results) {
    const median = times.sort((a, b) => a - b)[times.length >> 1];
    console.log([basename(model), name, Math.round(bytes / 1000), median, times].join("\t"));
  }
}
server.close();
