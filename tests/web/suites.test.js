// The native suites of the GPU layer and the renderer, on the browser's back ends.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { backends, isFull, launch } from "./harness.js";

// As in Suites.cmake.
const suites = {
  gpu: ["compressed", "labels", "textures", "volumes"],
  render: ["cut_outs", "geometry", "lights", "maps", "output", "transparency"],
};

/** In the page. */
async function runSuite({ folder, suite, backend }) {
  const results = [];
  let log = "";
  const { run } = await import("/diorama.js");
  const { exited } = await run(`/tests/${folder}_suites.js`, {
    backend,
    canvas: document.body.appendChild(document.createElement("canvas")),
    arguments: [suite, backend],
    print: () => {},
    printErr: (line) => (log += `${line}\n`),
    report(name, ending) {
      results.push({ name, ending, log });
      log = "";
    },
  });
  return { status: await exited, results, log };
}

for (const backend of backends) {
  describe(backend, { skip: !isFull && "they are long: set DIORAMA_TEST_FULL=1" }, () => {
    let browser;
    before(async () => (browser = await launch(backend)));
    after(() => browser.close());

    for (const [folder, names] of Object.entries(suites)) {
      for (const suite of names) {
        test(`${folder}.${suite}`, async (t) => {
          const page = await browser.open(t);
          await page.goto("/blank.html");
          const { status, results, log } = await page.evaluate(runSuite, { folder, suite, backend });
          assert.deepEqual(
            results.filter(({ ending }) => ending === "failed"),
            [],
          );
          assert.ok(results.some(({ ending }) => ending === "passed"));
          assert.equal(status, 0, log);
        });
      }
    }
  });
}
