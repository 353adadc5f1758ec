// The examples, from their native sources, against the pictures that the native programs save.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { PNG } from "pngjs";
import { assertMatches, backends, ifFull, isChosen, launch, pictures, runNative } from "./harness.js";

const FRAMES_PLAYED = 4;
// The two software drivers round vertices differently. Pictures that would be mostly edges are made larger.
const large = [400, 300];
const examples = [
  { name: "crate", frames: 2, quick: ["webgpu", "gl"] },
  { name: "arm_and_crates", frames: 4 },
  { name: "bundles", frames: 3, size: large },
  { name: "picking", frames: 12, quick: ["gl"] },
  { name: "materials", frames: 1 },
  { name: "hud", frames: 1, size: [800, 600], quick: ["webgpu"] },
  { name: "glass", frames: 1 },
  { name: "demo", frames: 1, size: large, usesCompute: true },
  { name: "effects", frames: 1, size: large, usesCompute: true },
  { name: "many_lights", frames: 1, size: large },
  { name: "swarm", frames: 1, size: [1600, 1200] },
  { name: "nine_cubes", frames: 3, refusal: /storage/ },
  { name: "particles", frames: 3, refusal: /storage|compute/, quick: ["webgpu"] },
];

/** In the page. Time moves by one sixtieth of a second a frame, as it does for a native --out. */
async function runExample({ name, frames }) {
  let now = 0;
  const requestFrame = requestAnimationFrame;
  performance.now = () => now;
  window.requestAnimationFrame = (callback) => requestFrame(() => callback((now += 1000 / 60)));
  const canvas = document.querySelector("canvas");
  const result = { errors: "" };
  const { run } = await import("/diorama.js");
  const { backend, exited } = await run(`/examples/${name}.js`, {
    canvas,
    arguments: ["--frames", String(frames)],
    print: () => (result.picture = canvas.toDataURL()), // the runner prints right after the last frame
    printErr: (line) => (result.errors += line),
  });
  return { backend, status: await exited, ...result };
}

/** In the page. `window.built` lists, for each frame, the calls that made a pipeline. */
function countPipelines() {
  const built = (window.built = [[]]);
  const requestFrame = requestAnimationFrame;
  window.requestAnimationFrame = (callback) => requestFrame((time) => (built.push([]), callback(time)));
  for (const { prototype } of [window.GPUDevice, WebGL2RenderingContext].filter(Boolean)) {
    for (const name of Object.keys(prototype).filter((key) => /^(create\w+Pipeline(Async)?|linkProgram)$/.test(key))) {
      const original = prototype[name];
      prototype[name] = function (...all) {
        built.at(-1).push(name);
        return original.apply(this, all);
      };
    }
  }
}

async function openCanvas(browser, t, [width, height]) {
  const page = await browser.open(t);
  await page.goto("/blank.html");
  await page.setContent(`<canvas style="width: ${width}px; height: ${height}px"></canvas>`);
  return page;
}

const natives = new Map();
function nativePicture({ name, frames }, size) {
  const path = join(pictures, `${name}.native.png`);
  const words = [
    "--out",
    path,
    ...`--quality live --size ${size.join("x")} --frames ${frames} --pointer 0,0`.split(" "),
  ];
  if (!natives.has(name)) natives.set(name, runNative(`bin/${name}`, words));
  return natives.get(name).then(() => path);
}

for (const backend of backends) {
  describe(backend, () => {
    let browser;
    before(async () => (browser = await launch(backend)));
    after(() => browser.close());

    for (const { refusal, quick, usesCompute, size = [160, 120], ...example } of examples) {
      const skip = !isChosen(backend, quick) && ifFull.skip;
      test(example.name, { skip }, async (t) => {
        const page = await openCanvas(browser, t, size);
        const result = await page.evaluate(runExample, example);
        assert.equal(result.backend, backend);
        assert.equal(page.fetched.includes("/translator.wasm"), backend === "gl");
        if (backend === "gl" && refusal) {
          assert.match(result.errors, refusal);
          assert.match(result.errors, /\[UNSUPPORTED\]/);
          return assert.equal(result.status, 1);
        }
        assert.deepEqual([result.status, result.errors], [0, ""]);
        if (backend === "gl" && usesCompute) return; // without it, the picture is another
        const png = Buffer.from(result.picture.split(",")[1], "base64");
        assertMatches(t, `${example.name}.${backend}`, png, await nativePicture(example, size));
      });
    }

    // Natively it strolls by itself, so there is no picture to compare with.
    test("village builds its pipelines while it loads", ifFull, async (t) => {
      const page = await openCanvas(browser, t, large);
      await page.evaluate(countPipelines);
      const { status, errors, picture } = await page.evaluate(runExample, { name: "village", frames: FRAMES_PLAYED });
      assert.deepEqual([status, errors], [0, ""]);
      const png = Buffer.from(picture.split(",")[1], "base64");
      writeFileSync(join(pictures, `village.${backend}.png`), png);
      const colors = new Set(new Uint32Array(new Uint8Array(PNG.sync.read(png).data).buffer));
      assert.ok(colors.size > 5000, `a picture of ${colors.size} colours is no village`);

      const built = await page.evaluate(() => window.built);
      const count = (kind, frames) => frames.flat().filter((name) => kind.test(name)).length;
      const [background, blocking] = [count(/Async$/, built), count(/(Pipeline|Program)$/, built)];
      t.diagnostic(`${built.length} frames; ${background} pipelines in the background, and ${blocking} not`);
      assert.deepEqual(built.slice(-FRAMES_PLAYED).flat(), []);
      assert.ok(backend === "gl" ? blocking > 20 : background > 20 && blocking < background / 4);
    });
  });
}
