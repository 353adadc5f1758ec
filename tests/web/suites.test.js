// The native suites of the GPU layer and the renderer, on the browser's back ends.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { backends, ifFull, isFull, launch } from "./harness.js";

// As in Suites.cmake.
const suites = {
  gpu: ["compressed", "labels", "textures", "volumes"],
  render: [
    ...["compressed_maps", "cut_outs", "exposure", "geometry", "lights", "maps", "output"],
    ...["preparing", "sharing", "temporal", "transparency", "user_passes", "views"],
  ],
};

// What runs without DIORAMA_TEST_FULL.
const quickTests = {
  webgpu: {
    "render.compressed_maps": ["astc_is_near_the_pixels", "only_maps_that_fit_as_they_are_stay_compressed"],
    "render.preparing": ["a_coming_models_maps_are_uploaded_ahead_and_the_present_ones_are_kept"],
    "render.user_passes": ["passes_run_by_point_and_then_in_order", "depth_gives_the_surfaces_position"],
  },
  gl: { "render.views": ["a_viewport_is_all_that_is_written"] },
};

/** In the page. */
async function runSuite({ folder, suite, backend, chosen }) {
  const results = [];
  const figures = [];
  let log = "";
  const { run } = await import("/diorama.js");
  const { exited } = await run(`/tests/${folder}_suites.js`, {
    backend,
    canvas: document.body.appendChild(document.createElement("canvas")),
    arguments: [suite, backend, ...chosen],
    print: (line) => line.endsWith(" dB") && figures.push(line),
    printErr: (line) => (log += `${line}\n`),
    report(name, ending) {
      results.push({ name, ending, log });
      log = "";
    },
  });
  return { status: await exited, results, log, figures };
}

/** Runs the tests of a suite that `chosen` names, or all of them. Those that are named must not be skipped. */
async function checkSuite(t, browser, request) {
  const page = await browser.open(t);
  await page.goto("/blank.html");
  const { status, results, log, figures } = await page.evaluate(runSuite, request);
  for (const figure of figures) t.diagnostic(`${request.backend}, ${figure}`);
  assert.deepEqual(
    results.filter(({ ending }) => ending === "failed"),
    [],
  );
  const passed = results.filter(({ ending }) => ending === "passed").map(({ name }) => name);
  assert.ok(passed.length > 0);
  for (const name of request.chosen) assert.ok(passed.includes(name), `${name} did not run`);
  assert.equal(status, 0, log);
}

for (const backend of backends) {
  describe(backend, () => {
    let browser;
    before(async () => (browser = await launch(backend)));
    after(() => browser.close());

    for (const [folder, names] of Object.entries(suites)) {
      for (const suite of names) {
        const name = `${folder}.${suite}`;
        const chosen = isFull ? [] : quickTests[backend][name];
        const skip = !chosen && ifFull.skip;
        test(name, { skip }, (t) => checkSuite(t, browser, { folder, suite, backend, chosen }));
      }
    }
  });
}
