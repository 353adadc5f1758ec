// The viewer's page, used as a visitor uses it. Its models are made here, and their colours can be worked out on paper.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { PNG } from "pngjs";
import { backends, launch, made, pictures, viewerPicture } from "./harness.js";

const [RED, BLUE, CLEAR] = [
  [255, 0, 0, 255],
  [0, 0, 255, 255],
  [0, 0, 0, 0],
];
const viewport = { width: 480, height: 400 };
// From the front, 100 pixels for each unit.
const front = "eye=0,0,5&target=0,0,0&ortho=4&samples=1&ao=off&env=none";

const numbers = new Float32Array([-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0, 0, 2, 0, 0, 0, 4, 0, 0]);
const buffer = Buffer.from(numbers.buffer);

/** A red square from -1 to 1. The animation "slide" moves it 4 to the right in 2 seconds, and "night" makes it blue. */
function square(uri = `data:application/octet-stream;base64,${buffer.toString("base64")}`, changes = {}) {
  const unlit = (...color) => ({
    pbrMetallicRoughness: { baseColorFactor: color },
    extensions: { KHR_materials_unlit: {} },
    doubleSided: true,
  });
  const floats = (bufferView, type, count, more) => ({ bufferView, type, count, componentType: 5126, ...more });
  const night = { KHR_materials_variants: { mappings: [{ material: 1, variants: [0] }] } };
  return JSON.stringify({
    asset: { version: "2.0" },
    extensionsUsed: ["KHR_materials_unlit", "KHR_materials_variants"],
    extensions: { KHR_materials_variants: { variants: [{ name: "night" }] } },
    buffers: [{ byteLength: 80, uri }],
    bufferViews: [0, 48, 56].map((byteOffset, i) => ({ buffer: 0, byteOffset, byteLength: [48, 8, 24][i] })),
    accessors: [
      floats(0, "VEC3", 4, { min: [-1, -1, 0], max: [1, 1, 0] }),
      floats(1, "SCALAR", 2, { min: [0], max: [2] }),
      floats(2, "VEC3", 2),
    ],
    materials: [unlit(1, 0, 0, 1), unlit(0, 0, 1, 1)],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, mode: 5, material: 0, extensions: night }] }],
    animations: [
      {
        name: "slide",
        samplers: [{ input: 1, output: 2 }],
        channels: [{ sampler: 0, target: { node: 0, path: "translation" } }],
      },
    ],
    nodes: [{ mesh: 0 }],
    scenes: [{ nodes: [0] }],
    ...changes,
  });
}
writeFileSync(join(made, "square.gltf"), square());

// Matte, of albedo 0.5, and facing a sun of 683 lux: its radiance is 0.5 * 683 / pi.
const sunlit = {
  extensionsUsed: ["KHR_lights_punctual"],
  extensions: { KHR_lights_punctual: { lights: [{ type: "directional", intensity: 683 }] } },
  materials: [{ pbrMetallicRoughness: { baseColorFactor: [0.5, 0.5, 0.5, 1], metallicFactor: 0 } }],
  meshes: [{ primitives: [{ attributes: { POSITION: 0 }, mode: 5, material: 0 }] }],
  nodes: [{ mesh: 0 }, { extensions: { KHR_lights_punctual: { light: 0 } } }],
  scenes: [{ nodes: [0, 1] }],
};
writeFileSync(join(made, "sunlit.gltf"), square(undefined, sunlit));

function pixelOf(png, x, y) {
  const at = 4 * (Math.floor(y) * png.width + Math.floor(x));
  return [...png.data.subarray(at, at + 4)];
}

/** The first column of the middle row that is covered, and one more than the last. */
function span(png) {
  const columns = [...Array(png.width).keys()].filter((x) => pixelOf(png, x, png.height / 2)[3] > 127);
  return [columns[0], columns.at(-1) + 1];
}

const look = async (page) => PNG.sync.read(await viewerPicture(page));
const centre = (png) => pixelOf(png, png.width / 2, png.height / 2);

/** `files` holds a string or a Buffer for each name. */
async function drop(page, files) {
  const entries = Object.entries(files).map(([name, bytes]) => [name, [...Buffer.from(bytes)]]);
  const dataTransfer = await page.evaluateHandle((list) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of list) transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, entries);
  await page.dispatchEvent("diorama-viewer", "drop", { dataTransfer });
}

for (const backend of backends) {
  describe(backend, () => {
    let browser;
    before(async () => (browser = await launch(backend)));
    after(() => browser.close());

    async function visit(t, query) {
      const page = await browser.open(t, { viewport });
      await page.goto(`/?${query}`);
      await page.waitForSelector("h1", { state: "attached" });
      return page;
    }

    test("the controls change the picture, and it can be saved", async (t) => {
      const page = await visit(t, `src=/made/square.gltf&time=0&${front}`);
      assert.deepEqual(span(await look(page)), [140, 340]);
      assert.equal(await page.textContent(".facts"), "2 triangles · 2 materials");
      await page.click("button[name=settings]");
      assert.match(await page.textContent("output"), backend === "gl" ? /^WebGL2/ : /^WebGPU/);
      assert.equal(await page.isDisabled("[name=renderer][value=trace]"), backend === "gl");
      await page.click("label:has([name=tone-map][value=none])");
      assert.deepEqual(centre(await look(page)), RED);
      await page.selectOption("[name=variant]", "night");
      assert.deepEqual(centre(await look(page)), BLUE);
      await page.fill("[name=exposure]", "-1");
      assert.deepEqual(centre(await look(page)), [0, 0, 188, 255], "one half, as sRGB");
      await page.fill("[name=time]", "0.25");
      assert.deepEqual(span(await look(page)), [190, 390]);
      await page.screenshot({ path: join(pictures, `controls.${backend}.png`) });

      const [download] = await Promise.all([page.waitForEvent("download"), page.click("button[name=save]")]);
      assert.equal(download.suggestedFilename(), "square.png");
      assert.deepEqual(span(PNG.sync.read(readFileSync(await download.path()))), [190, 390]);
      if (backend === "gl") return;
      await page.click("label:has([name=renderer][value=deferred])");
      await look(page);
      assert.equal(await page.$eval("diorama-viewer", ({ status }) => status.renderer), "deferred");
    });

    test("a model's lights are exposed for, and attributes reach the shot or are refused by name", async (t) => {
      const page = await visit(t, `src=/made/sunlit.gltf&time=0&${front}`);
      const set = (attributes) =>
        page.$eval(
          "diorama-viewer",
          (viewer, list) => list.forEach((pair) => viewer.setAttribute(...pair)),
          Object.entries(attributes),
        );
      const [red] = centre(await look(page));
      const light = (await page.$eval("diorama-viewer", ({ status }) => status.exposure)) * ((0.5 * 683) / Math.PI);
      assert.ok(light > 0.75 && light <= 1 && red > 200 && red < 245, `the light is ${light}, stored as ${red}`);

      await set({ lights: "off", background: "#0a80f3", eye: "1,0,5", target: "1,0,0" });
      const moved = await look(page);
      assert.deepEqual(
        [pixelOf(moved, 60, 200), pixelOf(moved, 260, 200)],
        [
          [0, 0, 0, 255],
          [10, 128, 243, 255],
        ],
      );
      await set({ bloom: "much" });
      await page.waitForSelector("[role=alert]:has-text('bloom takes a number from 0 to 1')");
    });

    test("a drag orbits, and the picture follows the page's size", async (t) => {
      const page = await visit(t, `src=/made/square.gltf&time=0&${front}`);
      await look(page);
      await page.setViewportSize({ width: 360, height: 200 });
      await page.waitForFunction(() => document.querySelector("diorama-viewer").clientWidth === 360);
      const smaller = await look(page);
      assert.deepEqual([smaller.width, smaller.height, ...span(smaller)], [360, 200, 130, 230]);
      await page.mouse.move(160, 100);
      await page.mouse.down();
      await page.mouse.move(200, 100, { steps: 2 });
      await page.mouse.up();
      const [left, right] = span(await look(page));
      assert.ok(right - left < 95 && right - left > 10, `a turned square is narrower, not ${right - left} wide`);
    });

    test("dropped files open, and a broken one is named in text while the last stays", async (t) => {
      const page = await visit(t, "samples=1&ao=off&tone-map=none");
      await page.screenshot({ path: join(pictures, `welcome.${backend}.png`) });
      await drop(page, { "a b.gltf": square("a%20b.bin", { animations: undefined }), "a b.bin": buffer });
      await page.waitForSelector("h1:text('a b.gltf')");
      const first = await look(page);
      assert.deepEqual([centre(first), pixelOf(first, 0, 0)], [RED, CLEAR]);

      await drop(page, { "<img src=x>.gltf": square(undefined, { extensionsRequired: ["<b>unknown</b>"] }) });
      await page.waitForSelector("[role=alert]:has-text('<b>unknown</b>')");
      await drop(page, { "short.glb": Buffer.from("glTF\x02\0\0\0\xff\0\0\0", "latin1") });
      await page.waitForSelector("[role=alert]:has-text('short.glb')");
      await page.screenshot({ path: join(pictures, `broken.${backend}.png`) });
      assert.equal(await page.locator("diorama-viewer :is(b, img)").count(), 0);
      assert.deepEqual(centre(await look(page)), RED);

      // Four by two pixels of pure blue at radiance 1.
      const header = Buffer.from("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n");
      await drop(page, { "sky.hdr": Buffer.concat([header, Buffer.alloc(32, Buffer.from([0, 0, 128, 129]))]) });
      await page.click("button[name=settings]");
      await page.check("[name=background]");
      assert.deepEqual(pixelOf(await look(page), 0, 0), BLUE);

      const facet = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet";
      await drop(page, { "part.stl": `solid part\n${facet}\nendsolid part\n` });
      await page.waitForSelector(".facts:has-text('1 triangle')");
    });
  });
}
