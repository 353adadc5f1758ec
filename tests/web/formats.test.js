// One model in every format in <diorama-viewer>, against what `diorama render` makes of its glTF. Reading a file does not
// depend on the back end, so one is enough.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { assertMatches, backends, launch, pictures, root, runNative, viewerPicture } from "./harness.js";

const fixtures = join(root, "tests/formats/fixtures");
const nativePath = (material) => join(pictures, `kiosk-${material}.native.png`);
let browser, page;

before(async () => {
  const line = ["render", join(fixtures, "kiosk.glb"), "--size=160x120", "--samples=4", "--ao=off"];
  for (const material of ["own", "clay"])
    await runNative("bin/diorama", [...line, "-o", nativePath(material), `--material=${material}`]);
  browser = await launch(backends.at(-1));
  page = await browser.open(null);
  await page.goto("/blank.html");
  await page.setContent(`<script type="module" src="/diorama-viewer.js"></script>
    <diorama-viewer samples="4" ao="off" style="position: fixed; inset: 0; height: auto"></diorama-viewer>`);
});
after(() => browser.close());

async function assertShows(t, name, material) {
  const png = await viewerPicture(page);
  assert.deepEqual(await page.$eval("diorama-viewer", ({ errors }) => errors), {});
  assert.deepEqual(await page.$eval("diorama-viewer", ({ model }) => [model.name, model.warnings]), [name, []]);
  assertMatches(t, name, png, nativePath(material));
  assert.deepEqual(page.complaints.splice(0), []);
}

const readersFetched = () => page.fetched.flatMap((path) => /^\/decoders\/(\w+)/.exec(path)?.[1] ?? []);

for (const [ending, material, fetches] of [
  ["glb", "own", []],
  ["obj", "own", ["fbx"]],
  ["fbx", "own", []],
  ["zip", "own", []],
  ["usdz", "own", ["usd"]],
  ["stl", "clay", []],
  ["ply", "clay", ["ply"]],
  ["3mf", "clay", ["3mf"]],
]) {
  test(`${ending} fetches ${fetches[0] ?? "no reader"}`, async (t) => {
    const before = readersFetched().length;
    const attributes = { src: `/formats/kiosk.${ending}`, material };
    await page.$eval(
      "diorama-viewer",
      (viewer, all) => Object.entries(all).map((each) => viewer.setAttribute(...each)),
      attributes,
    );
    await assertShows(t, `kiosk.${ending}`, material);
    assert.deepEqual(readersFetched().slice(before), fetches);
  });
}

test("a chosen model finds its files in any folder", async (t) => {
  const paths = { "a/model.obj": "kiosk.obj", "a/KIOSK.MTL": "kiosk.mtl", "pictures/Kiosk.png": "kiosk.png" };
  const files = Object.entries(paths).map(([path, name]) => [path, [...readFileSync(join(fixtures, name))]]);
  await page.$eval(
    "diorama-viewer",
    (viewer, list) => {
      viewer.removeAttribute("material");
      return viewer.open(new Map(list.map(([path, bytes]) => [path, new Blob([new Uint8Array(bytes)])])));
    },
    files,
  );
  await assertShows(t, "model.obj", "own");
});
