// The examples, from their native sources, against the pictures that the native programs save.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { assertMatches, backends, isChosen, launch, pictures, runNative } from "./harness.js";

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
  { name: "demo", frames: 1, size: large, needsRays: true },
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

    for (const { refusal, quick, needsRays, size = [160, 120], ...example } of examples) {
      const skip = !isChosen(backend, quick) && "it is long: set DIORAMA_TEST_FULL=1";
      test(example.name, { skip }, async (t) => {
        const page = await browser.open(t);
        await page.goto("/blank.html");
        await page.setContent(`<canvas style="width: ${size[0]}px; height: ${size[1]}px"></canvas>`);
        const result = await page.evaluate(runExample, example);
        assert.equal(result.backend, backend);
        assert.equal(page.fetched.includes("/translator.wasm"), backend === "gl");
        if (backend === "gl" && refusal) {
          assert.match(result.errors, refusal);
          assert.match(result.errors, /\[UNSUPPORTED\]/);
          return assert.equal(result.status, 1);
        }
        assert.deepEqual([result.status, result.errors], [0, ""]);
        if (backend === "gl" && needsRays) return; // its probes give another picture
        const png = Buffer.from(result.picture.split(",")[1], "base64");
        assertMatches(t, `${example.name}.${backend}`, png, await nativePicture(example, size));
      });
    }
  });
}
