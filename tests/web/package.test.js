// The npm package, as a shop's developer takes it: packed, installed, checked by TypeScript and bundled with React.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { backends, ifFull, launch, root, viewerPicture } from "./harness.js";
import { BLUE } from "./samples.js";

const [packaged, app] = ["package", "shop_app"].map((name) => join(root, "build/web", name));

test("a server can import it", async () => {
  const { DioramaViewer } = await import(join(packaged, "diorama-viewer.js"));
  assert.ok(DioramaViewer.observedAttributes.includes("src"));
});

function buildApp() {
  const run = (line) => execFileSync("sh", ["-c", line], { cwd: app, encoding: "utf8" });
  rmSync(app, { recursive: true, force: true });
  cpSync(join(root, "tests/web/shop_app"), app, { recursive: true });
  run("npm pack --silent ../package && npm install --silent --no-package-lock --ignore-scripts --no-audit ./*.tgz");
  run("npx tsc");
  run("npx vite build --logLevel warn --base ./ --outDir ../bundled --emptyOutDir");
}

test("it works in React, through Vite", ifFull, async (t) => {
  buildApp();
  for (const backend of backends) {
    const browser = await launch(backend);
    t.after(() => browser.close());
    const page = await browser.open(null, { viewport: { width: 300, height: 200 } });
    await page.goto("/bundled/");
    await page.click("text=night");
    const { data } = PNG.sync.read(await viewerPicture(page));
    assert.deepEqual([...data.subarray(4 * (40 * 160 + 80), 4 * (40 * 160 + 81))], BLUE);
    await page.click("text=kiosk");
    await viewerPicture(page);
    assert.deepEqual(await page.$eval("diorama-viewer", ({ model, errors }) => [model.name, errors]), [
      "kiosk.ply",
      {},
    ]);
    assert.deepEqual(
      page.fetched.filter((path) => !/^\/(bundled|made|formats)\//.test(path)),
      [],
    );
    assert.deepEqual(page.complaints, []);
  }
});
