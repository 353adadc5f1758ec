// The viewer's page, used as a visitor uses it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, afterEach, before, describe, test } from "node:test";
import { PNG } from "pngjs";
import { backends, downloadOf, ifFirst, launch, pictures, root, viewerPicture } from "./harness.js";
import { BLUE, buffer, CLEAR, RED, square, wooden } from "./samples.js";

const viewport = { width: 480, height: 400 };
// From the front, 100 pixels for each unit.
const front = "eye=0,0,5&target=0,0,0&ortho=4";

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

/** What axe-core finds, of any weight. */
async function violationsIn(page) {
  if (!(await page.evaluate(() => "axe" in window)))
    await page.addScriptTag({ path: join(root, "tests/web/node_modules/axe-core/axe.min.js") });
  const { violations } = await page.evaluate(() => window.axe.run());
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 100)}`);
}

const focusedIn = (page) =>
  page.$eval("diorama-viewer", ({ shadowRoot: { activeElement } }) => activeElement?.name ?? activeElement?.className);

for (const backend of backends) {
  describe(backend, ifFirst(backend), () => {
    let browser, page;
    // The tests follow one visit, in their order.
    before(async () => {
      browser = await launch(backend);
      page = await browser.open(null, { viewport });
      await page.goto("/?samples=1&ao=off&env=none");
    });
    afterEach(() => assert.deepEqual(page.complaints.splice(0), []));
    after(() => browser.close());

    const set = (query) =>
      page.$eval(
        "diorama-viewer",
        (viewer, text) => new URLSearchParams(text).forEach((value, name) => viewer.setAttribute(name, value)),
        query,
      );

    test("a file is opened by keyboard, and the focus goes to a picture that names its keys", async () => {
      await page.waitForSelector(".welcome");
      assert.deepEqual(await violationsIn(page), []);
      await page.screenshot({ path: join(pictures, `welcome.${backend}.png`) });
      await page.press(".welcome button", "Shift");
      await page.setInputFiles("[type=file]", { name: "first.gltf", mimeType: "", buffer: Buffer.from(square()) });
      await look(page);
      assert.equal(await focusedIn(page), "surface");
      assert.equal(await page.title(), "first.gltf · Diorama");
      await page.keyboard.press("Tab");
      await page.keyboard.press("Shift+Tab");
      assert.match(await page.innerText("#keys"), /Arrow keys turn/);
      assert.deepEqual(pixelOf(PNG.sync.read(await page.screenshot()), 1, 200), [0x7c, 0xb4, 0xff, 255], "the ring");
    });

    test("the bars leave the model free, also in a small window", async () => {
      await page.setViewportSize({ width: 360, height: 240 });
      await set("azimuth=0&elevation=0&time=0");
      const png = await look(page);
      const rows = [...Array(png.height).keys()].filter((y) => pixelOf(png, png.width / 2, y)[3]);
      const [top, bottom] = await Promise.all([".title", ".playback"].map((bar) => page.locator(bar).boundingBox()));
      assert.ok(
        rows.length > 130 && rows[0] >= top.y + top.height && rows.at(-1) < bottom.y,
        `${rows[0]} to ${rows.at(-1)}`,
      );
      await page.setViewportSize(viewport);
    });

    test("the controls change the picture, and it can be saved", async () => {
      await set(`src=/made/square.gltf&time=0&${front}`);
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
      assert.deepEqual(await violationsIn(page), []);
      await page.screenshot({ path: join(pictures, `controls.${backend}.png`) });

      const saved = await downloadOf(page, "square.png", () => page.click("button[name=save]"));
      assert.deepEqual(span(PNG.sync.read(saved)), [190, 390]);
      if (backend === "gl") return;
      await page.click("label:has([name=renderer][value=deferred])");
      await look(page);
      assert.equal(await page.$eval("diorama-viewer", ({ status }) => status.renderer), "deferred");
      await page.click("label:has([name=renderer][value=forward])");
    });

    test("Escape closes the settings, and their button gets the focus", async () => {
      await page.press("[name=exposure]", "Escape");
      assert.deepEqual([await page.isVisible(".settings"), await focusedIn(page)], [false, "settings"]);
    });

    test("a shop's controls have no file, no counts and no Open, and their parts take styles", async () => {
      await page.addStyleTag({ content: "diorama-viewer::part(frame-button) { color: rgb(255, 200, 0) }" });
      await set("controls=shop");
      const shown = await page
        .locator("diorama-viewer :is(button, select, p):visible")
        .evaluateAll((all) => all.map(({ name }) => name));
      assert.deepEqual(shown, ["play", "variant", "frame"]);
      assert.equal(
        await page.$eval("[name=frame]:visible", (button) => getComputedStyle(button).color),
        "rgb(255, 200, 0)",
      );
      assert.deepEqual(await violationsIn(page), []);
      await set("controls");
    });

    test("a model's lights are exposed for, and attributes reach the shot or are refused by name", async () => {
      await set("src=/made/sunlit.gltf&time=0&exposure=&variant=&tone-map=");
      const [red] = centre(await look(page));
      const light = (await page.$eval("diorama-viewer", ({ status }) => status.exposure)) * ((0.5 * 683) / Math.PI);
      assert.ok(light > 0.75 && light <= 1 && red > 200 && red < 245, `the light is ${light}, stored as ${red}`);

      await set("lights=off&background=0a80f3&eye=1,0,5&target=1,0,0&bloom=much");
      const moved = await look(page);
      assert.deepEqual(
        [pixelOf(moved, 60, 200), pixelOf(moved, 260, 200)],
        [
          [0, 0, 0, 255],
          [10, 128, 243, 255],
        ],
      );
      await page.waitForSelector("[role=alert]:has-text('bloom takes a number from 0 to 1')");
      await set("bloom=&background=&tone-map=none");
    });

    test("dropped files open, and the contents list their tree, materials and warnings", async () => {
      const nodes = [
        { name: "<i>table</i>", children: [1] },
        { name: "top", mesh: 0 },
      ];
      await drop(page, { "a b.gltf": square("a%20b.bin", { nodes, animations: undefined }), "a b.bin": buffer });
      await page.waitForSelector(".name:text('a b.gltf')");
      const first = await look(page);
      assert.deepEqual([centre(first), pixelOf(first, 0, 0)], [RED, CLEAR]);
      await page.click("button[name=contents]");
      const contents = async () => (await page.innerText(".contents")).replace(/\s+/g, "");
      assert.equal(await contents(), "Warnings0Nodes2<i>table</i>topmeshMaterials2paintMaterial1");
      await drop(page, { "wooden.gltf": wooden });
      await page.waitForSelector(".name:text('wooden.gltf')");
      assert.match(await contents(), /^Warnings1.*wood\.png/);
      assert.deepEqual(await violationsIn(page), []);
    });
  });
}
