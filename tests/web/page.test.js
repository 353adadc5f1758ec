// A program's life in a page, seen through probe.c: its canvas, its input, its errors, and the loss of its device.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { PNG } from "pngjs";
import { backends, launch } from "./harness.js";

const ORANGE = [255, 128, 0, 255]; // the probe's linear clear colour, encoded, on an opaque canvas

/** In the page. */
async function runProbe(words) {
  Object.assign(window, { polls: [], errors: [] });
  if (window.GPUAdapter) {
    const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = async function (options) {
      return (window.device = await requestDevice.call(this, options));
    };
  }
  const { run } = await import("/diorama.js");
  const { exited } = await run("/tests/probe.js", {
    canvas: document.body.appendChild(document.createElement("canvas")),
    arguments: words,
    print: (line) => window.polls.push(JSON.parse(line)),
    printErr: (line) => window.errors.push(line),
  });
  window.exited = exited;
}

/** Every poll since the last call, up to one that has seen all that has happened. */
async function takePolls(page) {
  const count = await page.evaluate(() => window.polls.length);
  await page.waitForFunction((least) => window.polls.length >= least, count + 3);
  return page.evaluate(() => window.polls.splice(0));
}

const totals = (polls, field) => [0, 1].map((axis) => polls.reduce((total, poll) => total + poll[field][axis], 0));
const sum = (polls, field) => totals(polls, field).map(Math.round);
const ending = (page) => page.evaluate(async () => [await window.exited, window.errors.join("\n")]);

async function colorAt(page, x, y) {
  return [...PNG.sync.read(await page.screenshot({ clip: { x, y, width: 1, height: 1 } })).data.subarray(0, 4)];
}

for (const backend of backends) {
  describe(backend, () => {
    let browser;
    before(async () => (browser = await launch(backend)));
    after(() => browser.close());

    async function openProbe(t, words = [], options = {}) {
      const page = await browser.open(t, options);
      await page.goto("/blank.html");
      await page.evaluate(runProbe, words);
      return page;
    }

    test("the canvas has the window's size until the page gives it another, in the screen's pixels", async (t) => {
      const page = await openProbe(t, [], { deviceScaleFactor: 2 });
      for (const { size, scale, resized } of await takePolls(page)) {
        assert.deepEqual([size, scale, resized], [[200, 100], 2, 0]);
      }
      await page.addStyleTag({ content: "canvas { width: 100vw; height: 100vh; display: block }" });
      await takePolls(page);
      await page.setViewportSize({ width: 130, height: 90 });
      const polls = await takePolls(page);
      assert.deepEqual(
        polls.filter(({ resized }) => resized).map(({ size }) => size),
        [[260, 180]],
      );
      assert.deepEqual(await page.$eval("canvas", ({ width, height }) => [width, height]), [260, 180]);
      assert.deepEqual(await colorAt(page, 128, 88), ORANGE);
      await page.addStyleTag({ content: "canvas { display: none }" });
      const { size, minimized } = (await takePolls(page)).at(-1);
      assert.deepEqual([size, minimized], [[260, 180], 1]);
    });

    test("the pointer, the wheel, keys and fingers arrive", async (t) => {
      const page = await openProbe(t, [], { deviceScaleFactor: 2, hasTouch: true });
      await takePolls(page);
      await page.mouse.move(10, 10);
      await page.mouse.down();
      await page.mouse.move(150, 30, { steps: 3 }); // out of the canvas
      await page.mouse.up();
      await page.mouse.move(50, 20);
      await page.mouse.down({ button: "right" });
      await page.mouse.move(45, 25);
      await page.mouse.up({ button: "right" });
      await page.mouse.wheel(0, -200);
      for (const key of ["Shift+KeyW", "Slash", "ArrowUp"]) await page.keyboard.press(key);
      let polls = await takePolls(page);
      assert.deepEqual(
        [sum(polls, "left"), sum(polls, "right"), polls.at(-1).pointer],
        [
          [280, 40],
          [-10, 10],
          [90, 50],
        ],
      );
      assert.ok(totals(polls, "wheel")[1] >= 1, "away from the user is positive");
      assert.equal(polls.map(({ text }) => text).join(""), "W/");
      assert.deepEqual(new Set(polls.flatMap(({ pressed }) => pressed)), new Set([0, 1, 8, 87, 47, 137]));

      const session = await page.context().newCDPSession(page);
      const touch = (type, ...xs) =>
        session.send("Input.dispatchTouchEvent", { type, touchPoints: xs.map((x, id) => ({ id, x, y: 20 })) });
      await touch("touchStart", 10);
      await touch("touchMove", 40);
      await touch("touchStart", 40, 60);
      await touch("touchMove", 40, 80); // twice as far apart
      await touch("touchEnd");
      polls = await takePolls(page);
      assert.deepEqual(
        [sum(polls, "left"), sum(polls, "right")],
        [
          [60, 0],
          [20, 0],
        ],
      );
      assert.ok(Math.abs(0.9 ** totals(polls, "wheel")[1] - 0.5) < 1e-4);

      await page.keyboard.press("Escape");
      assert.deepEqual(await ending(page), [0, ""]);
    });

    test("a lost device is reported, a new one draws again, and it refuses to block", async (t) => {
      const page = await openProbe(t);
      await takePolls(page);
      await page.evaluate(() => {
        if (window.device) return window.device.destroy();
        window.loser = document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context");
        document
          .querySelector("canvas")
          .addEventListener("webglcontextlost", () => setTimeout(() => window.loser.restoreContext(), 100));
        window.loser.loseContext();
      });
      await page.waitForFunction(() => window.errors.length);
      await takePolls(page);
      assert.deepEqual(await colorAt(page, 50, 25), ORANGE);
      await page.press("canvas", "F2");
      const [status, errors] = await ending(page);
      assert.equal(status, 1);
      assert.match(errors, /^GPU-LOST .*\nUNSUPPORTED gpu: a browser cannot block$/);
      page.complaints = page.complaints.filter((text) => !/CONTEXT_LOST_WEBGL/.test(text));
    });

    test("a wrong shader is named with the author's line", async (t) => {
      const source = "// a comment\n@fragment fn fs_main() -> @location(0) vec4f {\n  return vec4f(1) * true;\n}";
      const [status, errors] = await ending(await openProbe(t, [source]));
      assert.equal(status, 1);
      assert.match(errors, /^WGSL-COMPILE mine\.wgsl:3:\d+: \S/);
    });

    test("an example's page runs it, and shows what it cannot do as text", async (t) => {
      const page = await browser.open(t);
      await page.goto("/examples/nine_cubes.html?frames=1");
      await page.waitForSelector("body[data-status]", { state: "attached" });
      const text = await page.textContent("footer");
      assert.match(text, backend === "gl" ? /needs WebGPU.*on WebGL2/s : /^Examples . nine_cubes on WebGPU/);
      await page.click("footer a");
      assert.match(await page.textContent("a[href='particles.html']"), /needs WebGPU/);
      assert.ok(await page.isVisible("a[href='crate.html']"));
    });

    if (backend !== "gl") return;

    /** Presses a key that the probe obeys, and waits for a poll whose `field` is `value`. */
    async function command(page, key, field, value) {
      await page.keyboard.press(key);
      await page.waitForFunction(([name, wanted]) => window.polls.at(-1)?.[name] === wanted, [field, value]);
      return takePolls(page);
    }

    test("the pointer can be locked, and the canvas can fill the screen", async (t) => {
      const page = await openProbe(t);
      await takePolls(page);
      await page.mouse.click(10, 10);
      await command(page, "PageUp", "locked", 1);
      await page.$eval("canvas", (canvas) => {
        canvas.dispatchEvent(new PointerEvent("pointerdown", { buttons: 1 }));
        canvas.dispatchEvent(new PointerEvent("pointermove", { buttons: 1, movementX: 5000, movementY: -7 }));
        canvas.dispatchEvent(new PointerEvent("pointerup"));
      });
      const polls = await takePolls(page);
      const moved = [5000, -7];
      assert.deepEqual([sum(polls, "motion"), sum(polls, "left"), polls.at(-1).pointer], [moved, moved, [10, 10]]);
      await command(page, "PageDown", "locked", 0);
      assert.deepEqual((await command(page, "Home", "fullscreen", 1)).at(-1).size, [160, 120]);
      assert.deepEqual((await command(page, "Home", "fullscreen", 0)).at(-1).size, [100, 50]);
    });

    test("typing takes text from an input method, and each key once", async (t) => {
      const page = await openProbe(t);
      await takePolls(page);
      await page.press("canvas", "Insert");
      await takePolls(page);
      await page.mouse.click(10, 10);
      await page.keyboard.type("a b");
      const session = await page.context().newCDPSession(page);
      await session.send("Input.imeSetComposition", { text: "にほん", selectionStart: 3, selectionEnd: 3 });
      await session.send("Input.insertText", { text: "日本" });
      const polls = await command(page, "Delete", "focused", 1);
      await page.keyboard.type("c");
      polls.push(...(await takePolls(page)));
      assert.equal(polls.map(({ text }) => text).join(""), "a b日本c");
      assert.ok(polls.some(({ pressed }) => pressed.includes(65)) && polls.every(({ focused }) => focused));
      assert.equal(await page.locator("input").count(), 0);
    });

    test("a gamepad with the standard layout is read", async (t) => {
      const page = await openProbe(t);
      assert.deepEqual((await takePolls(page)).at(-1).pad.map(Math.abs), [0, 0, 0, 0]);
      await page.evaluate(() => {
        const buttons = Array.from({ length: 20 }, (_, i) => ({ value: { 6: 0.25, 9: 1 }[i] ?? 0 }));
        const pad = { connected: true, mapping: "standard", axes: [0, 0, 0.6, -0.8], buttons };
        navigator.getGamepads = () => [null, { ...pad, mapping: "", axes: [1, 1, 1, 1] }, pad];
      });
      assert.deepEqual((await takePolls(page)).at(-1).pad, [0.6, 0.8, 0.25, 1]);
    });

    test("WGSL that WebGL2 cannot run is refused by name", async (t) => {
      const source = `@fragment fn fs_main(@builtin(position) at: vec4f) -> @location(0) vec4f {
        return vec4f(f32(reverseBits(u32(at.x)))); }`;
      const [, errors] = await ending(await openProbe(t, [source]));
      assert.match(errors, /^UNSUPPORTED .*WebGL2 refuses the shader: .*bitfieldReverse/);
    });

    test("a back end that is named does not fall back", async (t) => {
      const page = await browser.open(t);
      await page.goto("/examples/crate.html?backend=webgpu");
      await page.waitForSelector("body[data-status]", { state: "attached" });
      assert.equal(await page.textContent("output"), "This browser has no WebGPU.\n");
    });
  });
}
