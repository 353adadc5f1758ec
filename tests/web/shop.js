// A phone's page on which tests put viewers. One serves many tests, since starting an engine takes the longest.
import assert from "node:assert/strict";
import { after, afterEach, before } from "node:test";
import { PNG } from "pngjs";
import { isFirefox, launch } from "./harness.js";

export const phone = { viewport: { width: 390, height: 664 }, ...(!isFirefox && { hasTouch: true, isMobile: true }) };

export async function openShop(browser, t) {
  const page = await browser.open(t, phone);
  await page.goto("/blank.html");
  await page.evaluate(() => import("/helpers/in_page.js").then(() => {}));
  return page;
}

/** Call within a suite. The result has the `browser` and the `page` while that runs. */
export function useShop(backend) {
  const shop = {};
  before(async () => {
    shop.browser = await launch(backend);
    shop.page = await openShop(shop.browser, null);
  });
  afterEach(async () => {
    await shop.page.evaluate(() => (document.querySelector("main").replaceChildren(), scrollTo(0, 0)));
    assert.deepEqual(shop.page.complaints.splice(0), []);
  });
  after(() => shop.browser.close());
  return shop;
}

/** Moves fingers, each from its first point to its second. */
export async function swipe(page, ...fingers) {
  const session = await page.context().newCDPSession(page);
  const STEPS = 6;
  for (let step = 0; step <= STEPS; step++) {
    const between = (from, to) => from + ((to - from) * step) / STEPS;
    const touchPoints = fingers.map(([from, to], id) => ({
      id,
      x: between(from[0], to[0]),
      y: between(from[1], to[1]),
    }));
    await session.send("Input.dispatchTouchEvent", { type: step ? "touchMove" : "touchStart", touchPoints });
  }
  await session.send("Input.dispatchTouchEvent", { type: "touchCancel", touchPoints: [] }); // lifting them would fling the page
  await session.detach();
}

/** `files` holds a string or a Buffer for each name. It returns once they have been dealt with. */
export function choose(page, files) {
  const entries = Object.entries(files).map(([name, bytes]) => [name, [...Buffer.from(bytes)]]);
  return page.evaluate(
    (list) => window.viewer.open(list.map(([name, bytes]) => new File([new Uint8Array(bytes)], name))),
    entries,
  );
}

/** What the screen shows at a point. */
export async function colorAt(page, x, y) {
  const { data, width } = PNG.sync.read(await page.screenshot());
  return [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 4)];
}

export function assertNear(found, wanted, tolerance = 1e-3) {
  const isNear = [wanted].flat().every((number, i) => Math.abs([found].flat()[i] - number) <= tolerance);
  assert.ok(isNear, `${found} is not ${wanted}`);
}
