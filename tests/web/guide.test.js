// The pages of docs/guide-viewer.md, in a folder that is laid out as the guide says.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { backends, isFull, launch, made, pictures, root, viewerPicture } from "./harness.js";

function makeShop() {
  const shop = join(made, "guide");
  rmSync(shop, { recursive: true, force: true });
  cpSync(join(root, "build/web/package"), join(shop, "viewer"), { recursive: true });
  execFileSync("python3", [join(root, "examples/vase.py"), shop]);
  const samples = [...readFileSync(join(root, "docs/guide-viewer.md"), "utf8").matchAll(/^```html\n(.*?)^```/gms)];
  assert.equal(samples.length, 2);
  ["index.html", "product.html"].forEach((name, i) => writeFileSync(join(shop, name), samples[i][1]));
}

/** The full run keeps the pages' own quality, and its screenshots are the guide's pictures. */
async function visit(page, name) {
  await page.goto(`/made/guide/${name}`);
  if (!isFull) await page.$eval("diorama-viewer", (viewer) => viewer.setAttribute("samples", "1"));
}

/** The strongest channel over the whole vase, once the picture is finished. */
async function glazeOf(page) {
  const { data } = PNG.sync.read(await viewerPicture(page));
  assert.deepEqual(await page.$eval("diorama-viewer", ({ model, errors }) => [model.name, errors]), ["vase.obj", {}]);
  const sums = [0, 0, 0];
  for (let at = 0; at < data.length; at += 4) for (const i of [0, 1, 2]) sums[i] += data[at + i] * data[at + 3];
  const [, second, first] = sums.toSorted((a, b) => a - b);
  return first > 1.1 * second ? ["red", "green", "blue"][sums.indexOf(first)] : "grey";
}

test("the guide's pages show the vase, and a button changes its glaze", async (t) => {
  makeShop();
  const browser = await launch(backends[0]);
  const page = await browser.open(t, { viewport: { width: 760, height: 490 } });
  t.after(() => browser.close());

  await visit(page, "index.html");
  assert.equal(await glazeOf(page), "blue");
  await page.screenshot({ path: join(pictures, "guide-plain.png") });

  await visit(page, "product.html");
  await page.waitForSelector("[slot=hotspot-band][data-visible]");
  await page.click("text=Jade");
  assert.equal(await glazeOf(page), "green");
  await page.screenshot({ path: join(pictures, "guide-product.png") });
});
