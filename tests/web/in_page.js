// Runs in a test's page: ways to make a viewer, and to look at it. They become globals.
import "/diorama-viewer.js";

/** The quickest shot. With `front`, the picture is 4 units high, about the origin. */
const quick = { samples: 1, ao: "off", env: "none", "tone-map": "none" };
const front = { eye: "0,0,5", target: "0,0,0", ortho: 4 };

const nextFrame = () => new Promise(requestAnimationFrame);

async function until(isTrue) {
  while (!isTrue()) await nextFrame();
}

const next = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

/** Adds a viewer, which is also `window.viewer`. Its events are listed in its `heard`. */
function add(attributes, style = "width: 200px; height: 120px") {
  const viewer = Object.assign(document.createElement("diorama-viewer"), { style, heard: [] });
  for (const [name, value] of Object.entries({ ...quick, ...attributes })) viewer.setAttribute(name, value);
  for (const type of ["load", "error"]) viewer.addEventListener(type, () => viewer.heard.push(type));
  return (window.viewer = document.querySelector("main").appendChild(viewer));
}

/** The finished picture: its size, its middle pixel and its corner, and the columns and rows that are covered. */
async function look(viewer = window.viewer) {
  const bitmap = await createImageBitmap(await viewer.toBlob());
  const { width, height } = bitmap;
  const sheet = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  sheet.drawImage(bitmap, 0, 0);
  const { data } = sheet.getImageData(0, 0, width, height);
  const pixel = (x, y) => [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 4)];
  const [across, down] = [
    [Infinity, 0],
    [Infinity, 0],
  ];
  for (let at = 0; at < width * height; at++) {
    if (data[4 * at + 3] < 128) continue;
    for (const [span, place] of [
      [across, at % width],
      [down, Math.floor(at / width)],
    ]) {
      span.splice(0, 2, Math.min(span[0], place), Math.max(span[1], place + 1));
    }
  }
  return { size: [width, height], centre: pixel(width >> 1, height >> 1), corner: pixel(0, 0), across, down };
}

/** What a visitor can read in the viewer's message. */
const said = (viewer = window.viewer) => viewer.shadowRoot.querySelector("[role=alert]").innerText.trim();

// The devices and contexts that the page makes, and the memory of its programs.
const made = { devices: [], contexts: [], memories: new Set() };
function watch(owner, name, note) {
  const original = owner?.[name];
  if (!original) return;
  owner[name] = function (...all) {
    const result = original.apply(this, all);
    Promise.resolve(result).then(note, () => {});
    return result;
  };
}
watch(window.GPUAdapter?.prototype, "requestDevice", (device) => made.devices.push(device));
watch(
  OffscreenCanvas.prototype,
  "getContext",
  (gl) => gl?.getExtension && !made.contexts.includes(gl) && made.contexts.push(gl),
);
watch(WebAssembly, "instantiate", ({ exports }) => exports?.page_start && made.memories.add(exports.memory));

/** Those that are still at work. */
const countEngines = () =>
  made.devices.filter(({ loss }) => !loss).length + made.contexts.filter((gl) => !gl.isContextLost()).length;

function loseDevice() {
  made.devices.at(-1)?.destroy();
  made.contexts.at(-1)?.getExtension("WEBGL_lose_context")?.loseContext();
}

document.body.append(document.createElement("main"));
Object.assign(window, { front, nextFrame, until, next, add, look, said, made, countEngines, loseDevice });
