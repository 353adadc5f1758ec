// Public models in <diorama-viewer>, against what `diorama render` makes of the same flags.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import {
  assertMatches,
  backends,
  isChosen,
  isFull,
  launch,
  onChromiumsDriver,
  pictures,
  runNative,
  shared,
  viewerPicture,
} from "./harness.js";

const corpus = join(shared, "corpus");
const [width, height] = [240, 180];
const binary = (name) => `gltf/${name}/glTF-Binary/${name}.glb`;

// Each names what it is here for. `fetches` lists the decoders that it needs.
const sample = [
  { file: binary("BoxTextured"), why: "a PNG", quick: ["webgpu", "gl"] },
  { file: binary("Fox"), why: "a skin", flags: { animation: "Run", time: "0.3" }, quick: ["gl"] },
  { file: binary("UnlitTest"), why: "unlit" },
  { file: binary("EmissiveStrengthTest"), why: "emission", flags: { "tone-map": "aces" } },
  { file: binary("SpecularTest"), why: "specular" },
  { file: binary("ClearCoatTest"), why: "clear coat" },
  { file: "gltf/AnisotropyBarnLamp/glTF-KTX2-Basisu/AnisotropyBarnLamp.gltf", why: "anisotropy, Basis" },
  { file: binary("IridescenceSuzanne"), why: "iridescence" },
  { file: binary("AttenuationTest"), why: "transmission and volume" },
  { file: binary("AlphaBlendModeTest"), why: "blending and masks" },
  { file: binary("GlamVelvetSofa"), why: "sheen, a variant and a shadow", flags: { variant: "Navy" } },
  { file: binary("SimpleInstancing"), why: "instances" },
  { file: "gltf/DispersionTest/dispersion-test.glb", why: "dispersion" },
  { file: "gltf/BumpMaterial/BumpMaterial.gltf", why: "a bump map in a data URI" },
  { file: "gltf/Box With Spaces/glTF/Box With Spaces.gltf", why: "files beside the model" },
  {
    file: "gltf/MorphPrimitivesTest/glTF-Draco/MorphPrimitivesTest.gltf",
    why: "Draco, morphs",
    fetches: "draco",
    quick: ["webgpu"],
  },
  {
    file: "gltf/JapaneseBridgeGarden/scene.glb",
    why: "meshopt, specular-glossiness",
    fetches: "meshopt",
    quick: ["webgpu"],
  },
  {
    file: binary("BoxTextured"),
    why: "a panorama",
    flags: { env: "environments/lightroom_14b.hdr", background: "env" },
  },
  { file: binary("BoxTextured"), why: "deferred", flags: { renderer: "deferred", ao: "on" }, needsCompute: true },
  { file: binary("Box"), why: "path traced", flags: { renderer: "trace" }, needsCompute: true },
];

function everyModel() {
  const rows = readFileSync(join(corpus, "gltf/models.tsv"), "utf8").trim().split("\n").slice(1);
  return rows.map((row) => ({
    file: row.split("\t")[0],
    why: "whole corpus",
    fetches: /draco|meshopt/.exec(row)?.[0],
  }));
}

const hasCorpus = existsSync(corpus);
const cases = [...sample, ...(isFull && hasCorpus ? everyModel() : [])].map((entry, i) => ({
  ...entry,
  name: `${i}-${entry.file.split("/")[1]}`,
  flags: { samples: "8", ao: "off", ...entry.flags },
}));

const natives = new Map();
function nativePicture({ name, file, flags }) {
  const path = join(pictures, `${name}.native.png`);
  const words = Object.entries(flags).map(
    ([flag, value]) => `--${flag}=${flag === "env" ? join(corpus, value) : value}`,
  );
  const line = ["render", join(corpus, file), "-o", path, `--size=${width}x${height}`, ...words];
  if (!natives.has(name)) natives.set(name, runNative("bin/diorama", line, onChromiumsDriver));
  return natives.get(name).then(() => path);
}

/** In the page. */
function show(viewer, attributes) {
  for (const name of viewer.getAttributeNames()) if (name !== "style") viewer.removeAttribute(name);
  for (const [name, value] of Object.entries(attributes)) viewer.setAttribute(name, value);
}

for (const backend of backends) {
  describe(backend, { skip: !hasCorpus && "the public models are not here" }, () => {
    let browser, page;
    const decoders = new Set();
    // One page serves them all, as it does for someone who opens one model after another.
    before(async () => {
      browser = await launch(backend);
      page = await browser.open(null, { viewport: { width, height } });
      await page.goto("/blank.html");
      await page.setContent(`<script type="module" src="/diorama-viewer.js"></script>
        <diorama-viewer style="position: fixed; inset: 0; height: auto"></diorama-viewer>`);
    });
    after(() => browser.close());

    for (const entry of cases.filter(({ quick }) => isChosen(backend, quick))) {
      if (entry.needsCompute && backend !== "webgpu") continue;
      test(`${entry.name}: ${entry.why}`, async (t) => {
        const address = (file) => `/shared/corpus/${file}`;
        const attributes = { ...entry.flags, src: address(entry.file) };
        if (attributes.env) attributes.env = address(attributes.env);
        await page.$eval("diorama-viewer", show, attributes);
        const png = await viewerPicture(page);
        assert.deepEqual(page.complaints.splice(0), []);
        assert.deepEqual(await page.$eval("diorama-viewer", ({ errors }) => errors), {});
        const { graphics, status } = await page.$eval("diorama-viewer", ({ graphics, status }) => ({
          graphics,
          status,
        }));
        assert.deepEqual([graphics.backend, status.renderer], [backend, entry.flags.renderer ?? "forward"]);

        if (entry.fetches) decoders.add(entry.fetches);
        assert.deepEqual(new Set(page.fetched.flatMap((path) => /^\/decoders\/(\w+)/.exec(path)?.[1] ?? [])), decoders);
        // OpenGL and Vulkan have different rules for which pixels a line covers.
        const hasOtherLines = backend === "gl" && entry.file.includes("PrimitiveModes");
        assertMatches(t, `${entry.name}.${backend}`, png, await nativePicture(entry), hasOtherLines ? 25 : 35);
      });
    }
  });
}
