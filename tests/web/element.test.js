// <diorama-viewer> on a shop's page, on a phone. The globals of the page's side are from in_page.js.
/* global add, countEngines, front, look, loseDevice, made, next, nextFrame, said, until, viewer */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { backends, ifFirst, ifFull, isFirefox, mishaps, root } from "./harness.js";
import { BLUE, blueSky, buffer, GREEN, picture, plain, RED, serve, square, wooden } from "./samples.js";
import { assertNear, choose, colorAt, openShop, swipe, useShop } from "./shop.js";

const byTouch = { skip: isFirefox && "only Chromium can be touched" };
const DEGREE = Math.PI / 180;

for (const backend of backends) {
  describe(backend, () => {
    const shop = useShop(backend);
    const run = (...all) => shop.page.evaluate(...all);
    const orbit = () => run(async () => (await look(), { ...viewer.getCameraOrbit(), toString: 0 }));

    /** A viewer at the top of a long page. */
    const addOnLongPage = (attributes = {}) =>
      run(async (more) => {
        add(
          { src: "/made/square.gltf", "camera-orbit": "0deg 90deg 5m", ...more },
          "height: 300px; margin-bottom: 3000px",
        );
        await look();
      }, attributes);
    const hasScrolled = async () => {
      await shop.page.waitForFunction(() => scrollY > 0);
      await run(async () => {
        for (let last, calm = 0; calm < 3; await nextFrame()) [calm, last] = [last === scrollY ? calm + 1 : 0, scrollY];
        scrollTo(0, 0);
        await nextFrame();
      });
    };

    describe("scrolling", ifFirst(backend), () => {
      test("a vertical swipe scrolls, a level one orbits, and two fingers zoom", byTouch, async () => {
        await addOnLongPage();
        assert.equal(await run(() => viewer.graphics.backend), backend);
        await swipe(shop.page, [
          [200, 280],
          [202, 100],
        ]);
        await hasScrolled();
        const { theta, phi } = await orbit();
        assertNear([theta, phi], [0, 90 * DEGREE]);
        await swipe(shop.page, [
          [100, 150],
          [200, 150],
        ]); // a drag over the height is half a turn
        assertNear((await orbit()).theta, -60 * DEGREE);
        await swipe(
          shop.page,
          [
            [170, 150],
            [140, 150],
          ],
          [
            [230, 150],
            [260, 150],
          ],
        );
        assertNear((await orbit()).radius, 2.5, 0.01);
        assert.equal(await run(() => scrollY), 0);
      });

      test("touch-action gives the viewer vertical swipes, as an attribute or as a style", byTouch, async () => {
        await addOnLongPage({ "touch-action": "none" });
        await swipe(shop.page, [
          [200, 200],
          [200, 150],
        ]);
        assertNear((await orbit()).phi, 120 * DEGREE);
        await run(() => ((viewer.touchAction = null), (viewer.style.touchAction = "none"), look()));
        await swipe(shop.page, [
          [200, 200],
          [200, 150],
        ]);
        assertNear((await orbit()).phi, 150 * DEGREE);
        assert.equal(await run(() => scrollY), 0);
      });

      test("the wheel zooms only once the visitor has taken hold, and PageDown and Space always scroll", async () => {
        const { mouse, keyboard } = shop.page;
        await addOnLongPage();
        await mouse.move(200, 250);
        await mouse.wheel(0, 100);
        await hasScrolled();
        assertNear((await orbit()).radius, 5);
        await mouse.click(200, 200);
        await mouse.wheel(0, -100);
        await shop.page.waitForFunction(() => viewer.getCameraOrbit().radius < 5);
        await keyboard.press("ArrowLeft");
        assertNear((await orbit()).theta, Math.PI / 24);
        assert.equal(await run(() => scrollY), 0);
        for (const key of ["PageDown", "Space"]) await keyboard.press(key).then(hasScrolled);
        await mouse.move(200, 500);
        await mouse.move(200, 250);
        await mouse.wheel(0, 100);
        await hasScrolled();
      });
    });

    describe("attributes", ifFirst(backend), () => {
      test("each has its property, and its type in the package", async () => {
        const { names, centres } = await run(async () => {
          add(front).src = "/made/square.gltf";
          const centres = [(await look()).centre];
          viewer.variant = "night";
          centres.push((await look()).centre);
          const [other, names] = [document.createElement("diorama-viewer"), {}];
          for (const name of other.constructor.observedAttributes) {
            const property = name.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
            other[property] = "1";
            const isSet = other.getAttribute(name) === "1" && Boolean(other[property]);
            other[property] = null;
            names[property] = isSet && !other.hasAttribute(name);
          }
          return { names, centres };
        });
        assert.deepEqual(centres, [RED, BLUE]);
        const types = readFileSync(join(root, "web/package/index.d.ts"), "utf8");
        const lacking = Object.keys(names).filter(
          (name) => !names[name] || !new RegExp(`^  ${name}[:(]`, "m").test(types),
        );
        assert.deepEqual(lacking, []);
      });

      test("a bad value costs only itself, and its error goes with it", async () => {
        const steps = await run(async () => {
          const steps = [];
          const note = async () => steps.push([(await look()).centre, Object.keys(viewer.errors).sort(), said()]);
          add({ src: "/made/square.gltf", variant: "", exposure: "abc", up: "0,0,0", scene: 7 });
          await note();
          Object.assign(viewer, { exposure: null, up: "", scene: null, variant: "night" });
          await note();
          viewer.src = "/made/green.gltf";
          await note();
          viewer.variant = null;
          await note();
          return steps;
        });
        assert.deepEqual(steps, [
          [RED, ["exposure", "scene", "up"], ""],
          [BLUE, [], ""],
          [GREEN, ["variant"], ""],
          [GREEN, [], ""],
        ]);
      });

      test("their order does not matter, nor what failed before", async () => {
        const [first, second] = await run(async () => {
          const wanted = { time: 0.5, "variant-name": "night", azimuth: 10, fov: 30, src: "/made/square.gltf" };
          const first = await look(add(wanted));
          add({ src: "/made/green.gltf", "camera-orbit": "1rad 1rad 9m" });
          await look();
          for (const [name, value] of [
            ["src", "/made/broken.glb"],
            ["camera-orbit", ""],
            ["src", wanted.src],
            ...Object.entries(wanted),
          ]) {
            viewer.setAttribute(name, value);
            await look();
          }
          return [first, await look()];
        });
        assert.deepEqual(first.centre, BLUE);
        assert.deepEqual(second, first);
      });

      test("a poster shows until the model does, and again when src is removed", async () => {
        mishaps.set("/made/green.gltf", "hang");
        await run(async () => {
          add({ src: "/made/green.gltf", poster: "/made/blue.png", ...front });
          await until(() => viewer.shadowRoot.querySelector("img").naturalWidth);
        });
        await shop.page.waitForSelector("diorama-viewer .loading", { state: "visible" });
        assert.deepEqual(await colorAt(shop.page, 100, 20), BLUE);
        mishaps.clear();
        await run(() => ((viewer.src = "/made/square.gltf"), look()));
        assert.deepEqual(await colorAt(shop.page, 100, 60), RED);
        assert.deepEqual(await colorAt(shop.page, 100, 20), [255, 255, 255, 255]);
        assert.equal(await run(async () => ((viewer.src = null), await nextFrame(), viewer.model)), undefined);
        assert.deepEqual(await colorAt(shop.page, 100, 60), BLUE);
      });
    });

    describe("errors", ifFirst(backend), () => {
      const failure = (src) =>
        run(async (address) => {
          const failing = next(viewer, "error");
          viewer.src = address;
          const { message } = await failing;
          return [said(), message];
        }, src);

      test("they are in a shopper's words, and tell a failing server from a missing file", async () => {
        await run(() => void add(front));
        assert.equal((await failure("/made/absent.glb"))[0], "The 3D model is missing from the server.");
        assert.match((await failure("/made/blue.png"))[0], /is a picture/);
        const [shown, message] = await failure("/made/broken.glb");
        assert.match(shown, /^The 3D model cannot be opened\. The file is damaged[^:]*$/);
        assert.match(message, /broken\.glb/);
        mishaps.set("/made/apart.bin", 500);
        assert.match(
          (await failure("/made/apart.gltf"))[0],
          /apart\.bin, could not be fetched, because the server failed \(500\)/,
        );
        mishaps.clear();
        await shop.page.click("diorama-viewer [name=retry]");
        assert.deepEqual(await run(async () => [(await look()).centre, said(), viewer.errors]), [RED, "", {}]);
        assert.deepEqual(await run(() => viewer.heard), ["error", "error", "error", "error", "load"]);
      });

      test("a panorama's outlasts the model that loads with it", async () => {
        await run(() => look(add({ src: "/made/square.gltf", env: "/made/absent.hdr", controls: "" })));
        assert.match(await run(() => said()), /^The panorama is missing from the server/);
        assert.equal(await run(async () => ((viewer.env = "none"), await look(), said())), "");
      });

      test("a hanging download can be cancelled, and the last model stays", async () => {
        mishaps.set("/made/green.gltf", "hang");
        await run(async () => (await look(add({ src: "/made/square.gltf" })), (viewer.src = "/made/green.gltf")));
        await shop.page.click("diorama-viewer .loading button");
        assert.deepEqual(await run(async () => [(await look()).centre, said()]), [RED, "Loading was cancelled."]);
        mishaps.clear();
        assert.deepEqual(await run(async () => (viewer.retry(), (await look()).centre)), GREEN);
      });
    });

    describe("a visitor's files", ifFirst(backend), () => {
      const addWithControls = (more) => run((all) => void add({ controls: "", ...all }, "height: 300px"), more);
      const seen = () => run(async () => ({ ...(await look()), said: said() }));

      test("a file that the model lacks is asked for by name, and can be added", async () => {
        await addWithControls({});
        await choose(shop.page, { "a.gltf": square("a%20b.bin") });
        assert.equal(await run(() => said()), "Choose a.gltf together with a b.bin, or drop their folder.");
        await choose(shop.page, { "a b.bin": buffer });
        assert.deepEqual((await seen()).centre, RED);
        await choose(shop.page, { "table.gltf": wooden });
        assert.match((await seen()).said, /^Missing: wood\.png/);
        await choose(shop.page, { "wood.png": picture(GREEN, 4, 2) }); // even with the shape of a panorama
        const { centre, said: rest } = await seen();
        assert.deepEqual([centre, rest, await run(() => viewer.panorama)], [GREEN, "", undefined]);
      });

      test("only a panorama becomes the light, and it can be removed", async () => {
        await addWithControls({ src: "/made/square.gltf", background: "env" });
        await choose(shop.page, { "photo.png": picture(GREEN) });
        const refused = await seen();
        assert.match(refused.said, /^photo\.png is no panorama/);
        assert.deepEqual(refused.corner, [0, 0, 0, 255]);
        await choose(shop.page, { "sky.hdr": blueSky });
        assert.deepEqual((await seen()).corner, BLUE);
        await shop.page.click("diorama-viewer [name=light]");
        assert.deepEqual((await seen()).corner, [0, 0, 0, 255]);
      });

      test("a broken file is named as text, and leaves the last model and its menus", async () => {
        await addWithControls({ src: "/made/square.gltf", variant: "night", animation: "slide", time: 0 });
        await seen();
        await choose(shop.page, { "<img src=x>.gltf": square(undefined, { extensionsRequired: ["<b>unknown</b>"] }) });
        const { centre, said: text } = await seen();
        assert.match(text, /<img src=x>\.gltf.*<b>unknown<\/b>/s);
        assert.equal(await shop.page.locator("diorama-viewer [role=alert] :is(b, img)").count(), 0);
        const menus = await Promise.all(
          ["variant", "animation"].map((name) => shop.page.inputValue(`select[name=${name}]`)),
        );
        assert.deepEqual([centre, ...menus], [BLUE, "night", "slide"]);
        await choose(shop.page, { "b.gltf": square() });
        assert.deepEqual([(await seen()).centre, await run(() => viewer.variant)], [RED, null]);
      });
    });

    describe("the camera", ifFirst(backend), () => {
      test("the model is whole after a turn of the phone, and after loading hidden", async () => {
        const pictures = await run(async () => {
          add({ src: "/made/square.gltf", azimuth: 0, elevation: 0, loading: "eager" }, "display: none");
          await next(viewer, "load");
          const pictures = [];
          for (const [width, height] of [
            [80, 200],
            [300, 100],
          ]) {
            viewer.style = `width: ${width}px; height: ${height}px`;
            pictures.push(await look());
          }
          return pictures;
        });
        // It fills nine tenths of the shorter side.
        assertNear([...pictures[0].across, ...pictures[0].down], [4, 76, 64, 136], 1);
        assertNear([...pictures[1].across, ...pictures[1].down], [105, 195, 5, 95], 1);
      });

      test("one that the visitor has turned keeps its angle, and fits the new shape", async () => {
        await run(() => look(add({ src: "/made/square.gltf", azimuth: 0, elevation: 0 }, "height: 200px")));
        await shop.page.press("diorama-viewer .surface", "ArrowDown");
        const { across } = await run(async () => (await look(), (viewer.style.width = "80px"), look()));
        assert.ok(across[0] > 0 && across[0] < 6 && across[1] < 80, `${across}`);
        assertNear((await orbit()).phi, Math.PI / 2 - Math.PI / 24);
      });

      test("its orbit can be set, eased to, limited and read, and it tells of each change", async () => {
        const { way, across, limited } = await run(async () => {
          add({
            src: "/made/square.gltf",
            "camera-orbit": "0deg 90deg 5m",
            "field-of-view": "90deg",
            "interpolation-decay": 200,
          });
          const { across } = await look();
          const way = [];
          viewer.addEventListener("camera-change", ({ detail }) =>
            way.push([viewer.getCameraOrbit().theta, detail.source]),
          );
          viewer.cameraOrbit = "1rad 90deg 5m";
          await until(() => way.at(-1)?.[0] > 0.6);
          Object.assign(viewer, { maxCameraOrbit: "0.25rad 60deg 400cm", cameraTarget: "1m 0m auto" });
          viewer.jumpCameraToGoal();
          const [{ theta, phi, radius }, { x, y, z }] = [viewer.getCameraOrbit(), viewer.getCameraTarget()];
          return { way, across, limited: [theta, phi, radius, x, y, z, viewer.getFieldOfView()] };
        });
        assert.deepEqual(across, [88, 112], "2 units of the 10 that 120 pixels show");
        assert.ok(way.some(([theta]) => theta > 0 && theta < 0.99) && way.every(([, source]) => source === "none"));
        assertNear(limited, [0.25, 60 * DEGREE, 4, 1, 0, 0, 90]);
      });

      test("auto-rotate turns it until the visitor takes hold", async () => {
        await run(async () => {
          add({ src: "/made/square.gltf", "auto-rotate": "", "auto-rotate-delay": 1e9, "camera-orbit": "0deg" });
          window.sources = [];
          viewer.addEventListener("camera-change", ({ detail }) => window.sources.push(detail.source));
          await until(() => viewer.loaded && viewer.getCameraOrbit().theta < -0.1);
        });
        await shop.page.press("diorama-viewer .surface", "ArrowUp");
        const { theta } = await orbit();
        assert.equal((await orbit()).theta, theta);
        assert.deepEqual(await run(() => [...new Set(window.sources)].slice(-2)), ["automatic", "user-interaction"]);
      });

      test("walking starts on the floor, and stops at a wall", async () => {
        const eye = () =>
          run(async () => {
            await look();
            const [{ theta, phi, radius }, { x, y, z }] = [viewer.getCameraOrbit(), viewer.getCameraTarget()];
            return [
              x + radius * Math.sin(phi) * Math.sin(theta),
              y + radius * Math.cos(phi),
              z + radius * Math.sin(phi) * Math.cos(theta),
            ];
          });
        await run(() => void add({ src: "/made/place.gltf", walk: "", azimuth: 0, frame: "all" }));
        assertNear(await eye(), [0, 1.6, 0]);
        await run(() => viewer.focus());
        await shop.page.keyboard.down("w");
        await run(async () => {
          for (let last, calm = 0; calm < 5; await next(viewer, "frame")) {
            const { z } = viewer.getCameraTarget();
            [calm, last] = [z < -5 && z >= last - 1e-6 ? calm + 1 : 0, z];
          }
        });
        await shop.page.keyboard.up("w");
        const [x, y, z] = await eye();
        assertNear([x, y], [0, 1.6]);
        assert.ok(z > -5 && z < -4, `${z}`);
      });
    });

    describe("animation", ifFirst(backend), () => {
      test("play() needs no name, and a pause outlasts any attribute", async () => {
        const { across, states } = await run(async () => {
          await look(add({ src: "/made/square.gltf", ...front }));
          viewer.play();
          await until(() => viewer.status.playing && viewer.currentTime > 0);
          viewer.pause(0.5);
          const states = [];
          for (const change of [
            { exposure: 1 },
            { alt: "A" },
            { variant: "night" },
            { maxTextureSize: 64 },
            { src: viewer.src },
          ]) {
            Object.assign(viewer, change);
            await look();
            states.push([viewer.paused, viewer.currentTime, viewer.duration]);
          }
          return { states, across: (await look()).across };
        });
        assert.deepEqual(states, Array(5).fill([true, 0.5, 2]));
        assert.deepEqual(across, [100, 160], "it has moved by 1 unit, or 30 pixels");
      });
    });

    describe("surfaces", ifFirst(backend), () => {
      test("hotspots follow their points, and hide behind the model", async () => {
        const { fromFront, fromBack, hits } = await run(async () => {
          add({ src: "/made/square.gltf", ...front }).innerHTML = `
            <button slot="hotspot-on" data-position="0.5m 0.5m 0m" data-normal="0 0 1">On</button>
            <button slot="hotspot-behind" data-position="-0.5 0 -1">Behind</button>
            <button slot="hotspot-beside" data-position="2 0 -1">Beside</button>`;
          async function places() {
            await look();
            return [...viewer.children].map((child) => {
              const { x, y, width, height } = child.getBoundingClientRect();
              return (
                child.checkVisibility({ visibilityProperty: true }) && [x + width / 2, y + height / 2].map(Math.round)
              );
            });
          }
          const fromFront = await places();
          const hits = [115, 160].map((x) => viewer.positionAndNormalFromPoint(x, 45));
          viewer.eye = "0,0,-5";
          const numbersOf = ({ position: p, normal: n }) => [p.x, p.y, p.z, n.x, n.y, n.z];
          return { fromFront, fromBack: await places(), hits: [numbersOf(hits[0]), hits[1]] };
        });
        assert.deepEqual(fromFront, [[115, 45], false, [160, 60]]);
        assert.deepEqual(fromBack, [false, [115, 60], [40, 60]]);
        assertNear(hits[0], [0.5, 0.5, 0, 0, 0, 1]);
        assert.equal(hits[1], null);
      });

      test("a script changes a material's factors and maps, all or not at all", async () => {
        const steps = await run(async () => {
          add({ src: "/made/square.gltf", ...front });
          const steps = [];
          const white = { baseColorFactor: [1, 1, 1] };
          for (const changes of [
            { baseColorFactor: [0, 1, 0] },
            { ...white, baseColorTexture: "/made/absent.png" },
            { ...white, roughnessFactor: "rough" },
            { ...white, baseColorTexture: "/made/blue.png" },
            null,
          ]) {
            const hasFailed = await viewer.setMaterial("paint", changes).then(
              () => false,
              () => true,
            );
            steps.push([hasFailed, (await look()).centre, viewer.materialFromPoint(100, 60).textures.length]);
          }
          return steps;
        });
        assert.deepEqual(steps, [
          [false, GREEN, 0],
          [true, GREEN, 0],
          [true, GREEN, 0],
          [false, BLUE, 1],
          [false, RED, 0],
        ]);
      });
    });

    describe("many viewers", () => {
      test("fifty on a scrolling page all draw, with one device and bounded memory", ifFull, async (t) => {
        const map = { baseColorTexture: { index: 0 } };
        serve("large.png", picture(GREEN, 512, 512));
        serve("heavy.gltf", plain(map, { textures: [{ source: 0 }], images: [{ uri: "large.png" }] }));
        const before = shop.page.fetched.length;
        const downloads = () => shop.page.fetched.slice(before).filter((path) => path.endsWith("heavy.gltf")).length;
        await run(async () => {
          const style = "float: left; width: 78px; height: 78px; margin-bottom: 600px";
          window.all = Array.from({ length: 50 }, (_, i) => add({ src: `/made/heavy.gltf?${i}` }, style));
          await until(() => window.all.slice(0, 5).every(({ loaded }) => loaded));
        });
        assert.equal(downloads(), 5, "those off screen wait");
        const { canvases, growth, engines } = await run(async () => {
          const [canvases, sizes] = [[], []];
          for (const row of [1, 2, 3, 4, 5, 6, 7, 8, 9, 0]) {
            window.all[5 * row].scrollIntoView();
            await until(() => window.all.slice(5 * row, 5 * row + 5).every(({ status }) => status?.samples));
            canvases.push(window.all.filter(({ shadowRoot }) => shadowRoot.querySelector("canvas")).length);
            sizes.push([...made.memories].at(-1).buffer.byteLength);
          }
          return { canvases, growth: sizes.at(-1) - sizes[2], engines: countEngines() };
        });
        t.diagnostic(`canvases: ${canvases}; memory grew by ${growth} bytes over the last 35 models`);
        assert.deepEqual(await colorAt(shop.page, 39, 39), GREEN);
        assert.ok(Math.max(...canvases) <= 5 + 4 && growth < 10 * 2 ** 20, "35 such pictures would take 35 MiB");
        assert.equal(engines, 1);
        assert.ok(await run(() => window.all.every(({ heard }) => heard.join() === "load")));
      });

      test("twenty at once draw each its own model", async () => {
        await run(async () => {
          const style = "float: left; width: 78px; height: 40px";
          const all = Array.from({ length: 20 }, (_, i) =>
            add({ src: `/made/${i % 2 ? "green" : "square"}.gltf` }, style),
          );
          await until(() => all.every(({ loaded }) => loaded));
        });
        assert.deepEqual([await colorAt(shop.page, 39, 20), await colorAt(shop.page, 351, 140)], [RED, GREEN]);
        assert.equal(await run(() => countEngines()), 1);
      });
    });

    describe("without a device", () => {
      test("after each loss the camera, the pause and the materials come back", async () => {
        await run(async () => {
          add({ src: "/made/square.gltf", autoplay: "", ...front });
          await viewer.setMaterial(0, { baseColorFactor: [0, 1, 0] });
          viewer.pause(0.25);
          await look();
        });
        await shop.page.press("diorama-viewer .surface", "ArrowLeft");
        const [first, ...others] = await run(async () => {
          viewer.blur();
          const pictures = [await look()];
          for (const count of [2, 3]) {
            loseDevice();
            await until(() => made.memories.size >= count);
            pictures.push(await look());
          }
          return pictures;
        });
        assert.deepEqual(others, [first, first]);
        assert.deepEqual(await colorAt(shop.page, 110, 60), GREEN);
        assert.deepEqual(await run(() => [viewer.paused, viewer.heard]), [true, ["load"]]);
        await choose(shop.page, { "a.gltf": square(undefined, { animations: undefined }) });
        assert.deepEqual((await run(() => look())).centre, RED);
        shop.page.complaints = shop.page.complaints.filter((text) => !/CONTEXT_LOST|context was lost/.test(text));
      });

      test("with no back end each file is answered, and opens once there is one", ifFirst(backend), async (t) => {
        const page = await openShop(shop.browser, t);
        await page.evaluate(() => {
          window.getContext = HTMLCanvasElement.prototype.getContext;
          HTMLCanvasElement.prototype.getContext = () => null;
          if (navigator.gpu) navigator.gpu.requestAdapter = async () => null;
          add({ controls: "" });
        });
        for (const name of ["a.gltf", "b.gltf"]) {
          await choose(page, { [name]: square() });
          assert.match(await page.evaluate(() => said()), /cannot show 3D pictures.*neither WebGPU nor WebGL2/s);
        }
        await page.evaluate(
          () => ((HTMLCanvasElement.prototype.getContext = window.getContext), delete navigator.gpu?.requestAdapter),
        );
        await choose(page, { "c.gltf": square() });
        assert.deepEqual(await page.evaluate(() => [viewer.model.name, said(), viewer.heard.slice(0, 2)]), [
          "c.gltf",
          "",
          ["error", "error"],
        ]);
      });
    });
  });
}
