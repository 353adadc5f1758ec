// What the browser tests share: a server for the built site, Chromium, and pictures to compare.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, extname, join, normalize } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { chromium, firefox } from "playwright-core";
import { PNG } from "pngjs";

export const root = fileURLToPath(new URL("../../", import.meta.url));
export const shared = process.env.DIORAMA_SHARED_DIR ?? join(root, "test-data");
export const isFull = process.env.DIORAMA_TEST_FULL === "1";
/** FIREFOX names its program, which is then used in place of Chromium. */
export const isFirefox = Boolean(process.env.FIREFOX);
/** Every picture that is compared is left here, to be looked at. */
export const pictures = join(root, "build/web/pictures");
/** What tests write here is served at /made/. */
export const made = join(root, "build/web/made");
const downloadsPath = join(root, "build/web/downloads");
for (const folder of [pictures, made, downloadsPath]) mkdirSync(folder, { recursive: true });

const mounts = [
  ["/fixtures/", join(root, "tests/image/fixtures")],
  ["/formats/", join(root, "tests/formats/fixtures")],
  ["/made/", made],
  ["/helpers/", join(root, "tests/web")],
  ["/bundled/", join(root, "build/web/bundled")],
  ["/shared/", shared],
  ["/tests/", join(root, "build/web/tests")],
  ["/", join(root, "build/web/site")],
];
const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };

const blank = `<!doctype html><html lang="en"><title>Test</title><meta name="viewport" content="width=device-width">
  <link rel="icon" href="data:,"><body style="margin:0">`;

/** By path: a status to answer with, or "hang". */
export const mishaps = new Map();

function answer(request, response) {
  const path = normalize(decodeURIComponent(new URL(request.url, "http://localhost").pathname));
  if (mishaps.has(path)) return mishaps.get(path) === "hang" || response.writeHead(mishaps.get(path)).end();
  if (path === "/blank.html") return response.writeHead(200, { "content-type": "text/html" }).end(blank);
  const [prefix, folder] = mounts.find(([start]) => path.startsWith(start));
  const file = join(folder, path.slice(prefix.length), path.endsWith("/") ? "index.html" : "");
  if (!existsSync(file)) return response.writeHead(404).end();
  const bytes = readFileSync(file);
  const type = types[extname(file)] ?? "application/octet-stream";
  response.writeHead(200, { "content-type": type, "content-length": bytes.length }).end(bytes);
}

const flags = {
  webgpu: ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-angle=swiftshader"],
  gl: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"], // no WebGPU adapter, so the loader falls back
};
export const backends = process.env.DIORAMA_TEST_BACKEND?.split(",") ?? (isFirefox ? ["gl"] : Object.keys(flags));

// package.json holds Playwright back, since later versions send a command that Firefox ESR lacks.
function startBrowser(backend) {
  const find = (name) => execFileSync("which", [name], { encoding: "utf8" }).trim();
  if (!isFirefox)
    return chromium.launch({ executablePath: process.env.CHROMIUM ?? find("chromium"), args: flags[backend] });
  const firefoxUserPrefs = { "webgl.force-enabled": true, "dom.webgpu.enabled": backend === "webgpu" };
  const headless = false; // without a display it has no WebGL
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: find(process.env.FIREFOX),
    firefoxUserPrefs,
    headless,
    downloadsPath,
  });
}

/** A browser in which the loader will choose `backend`, and the site for it. */
export async function launch(backend) {
  const server = createServer(answer);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const browser = await startBrowser(backend);
  const baseURL = `http://127.0.0.1:${server.address().port}`;
  return {
    /** A page that closes with the test `t`, which fails if anything is left in `page.complaints`. */
    async open(t, options) {
      const page = await browser.newPage({ baseURL, viewport: { width: 160, height: 120 }, ...options });
      page.setDefaultTimeout(90_000);
      page.complaints = [];
      page.fetched = [];
      page.on("request", (request) => page.fetched.push(new URL(request.url()).pathname));
      page.on("pageerror", (error) => {
        page.complaints.push(error.stack);
        page.close(); // or the test would wait for a program that has stopped
      });
      page.on("console", (message) => {
        const isAdvice =
          /No available adapters|GPU stall due to ReadPixels|performance warning|Failed to load resource|preloaded .* but not used/.test(
            message.text(),
          );
        if (["error", "warning"].includes(message.type()) && !isAdvice) page.complaints.push(message.text());
      });
      t?.after(async () => {
        await page.close();
        assert.deepEqual(page.complaints, []);
      });
      return page;
    },
    async close() {
      await browser.close();
      server.closeAllConnections();
      server.close();
    },
  };
}

/** The bytes of the file that `act` has the page save. Playwright hears of no downloads from Firefox. */
export async function downloadOf(page, name, act) {
  if (!isFirefox) {
    const [download] = await Promise.all([page.waitForEvent("download"), act()]);
    assert.equal(download.suggestedFilename(), name);
    return readFileSync(await download.path());
  }
  const path = join(downloadsPath, name);
  rmSync(path, { force: true });
  await act();
  for (let i = 0; i < 300 && !statSync(path, { throwIfNoEntry: false })?.size; i++) await page.waitForTimeout(100);
  return readFileSync(path);
}

/** Runs a program of the native build, such as "bin/crate". */
export function runNative(program, words, variables = {}) {
  const env = { ...process.env, ...variables };
  return promisify(execFile)(join(root, "build", program), words, { maxBuffer: Infinity, env });
}

/**
 * The variables that make a native program draw with the browser's own software driver. Each driver filters a slanted,
 * shrunken map in its own way, and that would count as a difference between the two builds.
 */
export const onChromiumsDriver = {
  VK_DRIVER_FILES: join(
    process.env.CHROMIUM ? dirname(process.env.CHROMIUM) : "/usr/lib/chromium",
    "vk_swiftshader_icd.json",
  ),
};

/** Whether a case runs. Without DIORAMA_TEST_FULL, that is only on the back ends that `quick` lists. */
export const isChosen = (backend, quick = []) => isFull || quick.includes(backend);

/** Options for a test or a suite: it runs only with DIORAMA_TEST_FULL, or else also on the first back end. */
export const ifFull = { skip: !isFull && "it is long: set DIORAMA_TEST_FULL=1" };
export const ifFirst = (backend) => (backend === backends[0] ? {} : ifFull);

/**
 * Peak signal-to-noise ratio of two PNGs' colours, multiplied by alpha, in dB. Pixels that are empty in both do not
 * count, so a small model gains nothing from its surroundings.
 */
export function psnr(first, second) {
  const [a, b] = [first, second].map((bytes) => PNG.sync.read(bytes));
  assert.deepEqual([a.width, a.height], [b.width, b.height]);
  let [squares, count] = [0, 0];
  for (let at = 0; at < a.data.length; at += 4) {
    const [alphaA, alphaB] = [a.data[at + 3] / 255, b.data[at + 3] / 255];
    if (alphaA || alphaB) count += 3;
    for (let i = at; i < at + 3; i++) squares += (a.data[i] * alphaA - b.data[i] * alphaB) ** 2;
    squares += (255 * (alphaA - alphaB)) ** 2;
  }
  return 10 * Math.log10((255 ** 2 * count) / squares);
}

/** The picture of the page's <diorama-viewer>, once it is finished. */
export async function viewerPicture(page) {
  const bytes = await page.$eval("diorama-viewer", async (viewer) => {
    const blob = await viewer.toBlob();
    return [...new Uint8Array(await blob.arrayBuffer())];
  });
  return Buffer.from(bytes);
}

/** Keeps `png` as NAME.png, and checks it against the native picture at `nativePath`. */
export function assertMatches(t, name, png, nativePath, leastDecibels = 35) {
  writeFileSync(join(pictures, `${name}.png`), png);
  const decibels = psnr(png, readFileSync(nativePath));
  t.diagnostic(`${name}: ${decibels.toFixed(1)} dB`);
  assert.ok(decibels >= leastDecibels, `${name} matches the native picture at only ${decibels.toFixed(1)} dB`);
}
