// The engine that all viewers of a page share. It is started for the first that needs it, and again after it has ended.
import { chooseGraphics } from "../diorama.js";
import { importProgram, programUrl, restUrl } from "../parts.js";
import { download } from "../sources.js";
import { Engine, EngineEnded } from "./engine.js";

// A scene that overtaxes the GPU loses each new device too.
const MOST_LOSSES = 4;
const LOSSES_FORGOTTEN_AFTER = 60_000;

/** No engine can be had. */
export class NoGraphics extends Error {}

/** Tells of an "end" of an engine. */
export const engineEvents = new EventTarget();

/** @type {Map<unknown, Promise<any>>} */
const compiled = new Map();
/** Each by the name that was asked for, and by the back end that it has. @type {Map<unknown, Promise<any>>[]} */
const [byRequest, byBackend] = [new Map(), new Map()];
/** @type {number[]} */
let lossTimes = [];
let needsAllCode = false;

/**
 * Makes a thing once. After a failure, the next call tries again.
 * @template T
 * @param {Map<unknown, Promise<any>>} kept @param {unknown} key @param {() => Promise<T>} make @returns {Promise<T>}
 */
function once(kept, key, make) {
  const making = kept.get(key) ?? make();
  if (!kept.has(key)) making.catch(() => kept.get(key) === making && kept.delete(key));
  kept.set(key, making);
  return making;
}

/** @param {URL} url */
const fetchCode = (url) => once(compiled, url, async () => WebAssembly.compile(await download(url)));

/** Blocks the page. Such a request gives only text, here one character for each byte. @param {URL} url */
function fetchCodeNow(url) {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.overrideMimeType("text/plain; charset=x-user-defined");
  request.send();
  return new WebAssembly.Module(Uint8Array.from(request.responseText, (letter) => letter.charCodeAt(0)));
}

/** @param {import("../diorama.js").Graphics} graphics */
async function start(graphics) {
  const [program, first] = await Promise.all([importProgram(graphics.backend), fetchCode(programUrl)]);
  const engine = new Engine(graphics, { fetch: () => fetchCode(restUrl), fetchNow: () => fetchCodeNow(restUrl) });
  engine.onEnd = (ending) => {
    if (ending === "incomplete") needsAllCode = true;
    else lossTimes.push(performance.now());
    byRequest.clear();
    byBackend.delete(graphics.backend);
    engineEvents.dispatchEvent(new Event("end"));
  };
  await engine.load(program.default, first);
  if (needsAllCode || graphics.backend === "gl") await engine.complete();
  await engine.openDevice();
  return engine;
}

/** @param {string} backend @returns {Promise<Engine>} */
async function find(backend) {
  lossTimes = lossTimes.filter((time) => performance.now() - time < LOSSES_FORGOTTEN_AFTER);
  if (lossTimes.length > MOST_LOSSES) throw new NoGraphics("The browser keeps losing its graphics device.");
  if (backend === "gl" || !navigator.gpu) fetchCode(restUrl);
  try {
    fetchCode(programUrl);
    const graphics = await chooseGraphics(backend);
    return await once(byBackend, graphics.backend, () => start(graphics));
  } catch (cause) {
    if (cause instanceof EngineEnded) return find(backend);
    throw new NoGraphics(cause instanceof Error ? cause.message : String(cause), { cause });
  }
}

/** @param {string} backend "auto", "webgpu" or "gl". */
export const sharedEngine = (backend) => once(byRequest, backend, () => find(backend));

/** Someone has asked for something new, which deserves a try whatever happened before. */
export function forgetLosses() {
  lossTimes = [];
}
