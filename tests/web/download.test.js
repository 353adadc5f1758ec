// What a page fetches before its first picture, and how the element gets the rest. The npm package has the same files.
/* global add, front, look, made, until, viewer */
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { backends, isFirefox, launch, mishaps, root, shared } from "./harness.js";
import { RED, serve, square } from "./samples.js";
import { assertNear, openShop } from "./shop.js";

const MODEL_VIEWER = 288_592; // model-viewer.min.js of version 4.4.0, with gzip -9
const CRATE = 149_000; // the example with its page and the loader, at f2788ce
const REST = "/viewer/rest.wasm";
const fox = "corpus/gltf/Fox/glTF-Binary/Fox.glb";

const zipped = (path) => gzipSync(readFileSync(join(root, "build/web/site", path)), { level: 9 }).length;

describe("on WebGPU", { skip: isFirefox || !backends.includes("webgpu") }, () => {
  let browser;
  before(async () => (browser = await launch("webgpu")));
  after(() => browser.close());

  test("a moving model shows, and can be turned, with less than model-viewer downloads", async (t) => {
    mishaps.set(REST, "hang");
    t.after(() => mishaps.clear());
    const page = await openShop(browser, t);
    const src = existsSync(join(shared, fox)) ? `/shared/${fox}` : "/made/square.gltf";
    const neededTheRest = await page.evaluate(async (address) => {
      add({ src: address, autoplay: "", samples: "", ao: "", env: "", "tone-map": "" });
      await until(() => made.devices.length);
      let hasEnded = false; // as an engine does that runs into its missing part
      made.devices[0].lost.then(() => (hasEnded = true));
      await until(() => hasEnded || viewer.loaded);
      viewer.cameraOrbit = "90deg";
      await until(() => hasEnded || viewer.getCameraOrbit().theta > 1.5);
      return hasEnded;
    }, src);
    const files = page.fetched.filter((path) => !/^\/(blank|helpers|made|shared)/.test(path) && path !== REST);
    const bytes = files.reduce((sum, path) => sum + zipped(path), 0);
    t.diagnostic(`${bytes} bytes in ${files}`);
    assert.equal(neededTheRest, false, "web/tools/dry_run.js has missed something");
    assert.ok(bytes <= MODEL_VIEWER, `${bytes} bytes. See "The viewer's two parts" in docs/architecture.md.`);
  });

  test("the crate example pays for little that it does not use", async (t) => {
    const page = await browser.open(t);
    await page.goto("/examples/crate.html?frames=1");
    await page.waitForSelector("body[data-status='0']", { state: "attached" });
    const bytes = [...new Set(page.fetched)].reduce((sum, path) => sum + zipped(path), 0);
    t.diagnostic(`${bytes} bytes in ${page.fetched}`);
    assert.ok(bytes <= 1.05 * CRATE, `${bytes} bytes. Keep new code out of programs that do not call it.`);
  });

  test("a method that needs the rest answers as soon as the model has loaded", async (t) => {
    const page = await openShop(browser, t);
    const point = await page.evaluate(() => {
      add({ src: "/made/square.gltf", ...front });
      const pick = () => viewer.positionAndNormalFromPoint(115, 45).position;
      return new Promise((resolve) => viewer.addEventListener("load", () => resolve([pick().x, pick().y])));
    });
    assertNear(point, [0.5, 0.5]);
  });

  test("a model that runs into the rest shows all the same", async (t) => {
    serve(
      "points.gltf",
      square(undefined, { meshes: [{ primitives: [{ attributes: { POSITION: 0 }, mode: 0, material: 0 }] }] }),
    );
    const page = await openShop(browser, t);
    const { centre } = await page.evaluate((shot) => look(add({ src: "/made/points.gltf", ...shot })), {
      eye: "1,1,5",
      target: "1,1,0",
      "point-size": 20,
    });
    assert.deepEqual(centre, RED);
    assert.deepEqual(await page.evaluate(() => [made.devices.length, viewer.heard]), [2, ["load"]]);
    assert.equal(page.fetched.filter((path) => path.endsWith("points.gltf")).length, 1);
  });
});
