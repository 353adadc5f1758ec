// What the element's attributes mean. Those of the shot have the names, values and defaults of the command's flags.
// An attribute with a bad value counts as absent, and so costs only itself.
import { renderers } from "./view.js";

/** @typedef {import("./view.js").Fields} Fields */
/** Throws, or gives the fields that an attribute's text sets. @typedef {(text: string) => Fields} Reader */
/** @typedef {{azimuth?: number, fromTop?: number, radius?: number, isRelative?: boolean}} Spherical */
/** @typedef {ReturnType<typeof readSettings>} Settings */

const HUGE = 1e30;
const DEGREE = Math.PI / 180;

/** @param {string} wanted @returns {never} */
function refuse(wanted) {
  throw new RangeError(wanted);
}

/** @param {string} text @param {number} min @param {number} max */
function numberIn(text, min, max) {
  const value = text.trim() ? Number(text) : NaN;
  return value >= min && value <= max ? value : refuse(`a number from ${min} to ${max}`);
}

/** @param {string} text @param {number} min @param {number} max */
function wholeIn(text, min, max) {
  const value = numberIn(text, min, max);
  return Number.isInteger(value) ? value : refuse("a whole number");
}

/** A number with one of these units, or with none. @param {string} text @param {Record<string, number>} units */
function measureOf(text, units) {
  const [, digits = "", unit = ""] = /^(.*?(?:\d\.?|Infinity))([a-z%]*)$/.exec(text.trim()) ?? [];
  const value = digits ? Number(digits) * (unit ? units[unit] : 1) : NaN;
  return Number.isNaN(value) ? refuse(`numbers in ${Object.keys(units).join(" or ")}`) : value;
}

/** In radians. @param {string} text */
const angleOf = (text) => measureOf(text, { deg: DEGREE, rad: 1 });

/** @param {string} text */
const lengthOf = (text) => measureOf(text, { m: 1, cm: 0.01, mm: 0.001 });

/** Up to three words, of which "auto" and those left out are undefined. @param {string} text */
function wordsOf(text) {
  const words = text.trim().split(/\s+/);
  return words.length > 3 ? refuse("at most three values") : words.map((word) => (word === "auto" ? undefined : word));
}

/** @template {number | undefined} T @param {T[]} numbers */
const finite = (numbers) => (numbers.some((each) => Math.abs(each ?? 0) > HUGE) ? refuse("finite numbers") : numbers);

/** Such as "0m 1.5m auto". @param {string} text */
export const positionOf = (text) => finite(wordsOf(text).map((word) => (word ? lengthOf(word) : undefined)));

/** Such as "30deg 65deg 120%". @param {string} text @returns {Spherical} */
function sphericalOf(text) {
  const [theta, phi, radius] = wordsOf(text);
  const size = radius ? measureOf(radius, { m: 1, cm: 0.01, mm: 0.001, "%": 0.01 }) : undefined;
  if (size !== undefined && size < 0) refuse("a radius that is not negative");
  const [azimuth, fromTop] = [theta, phi].map((word) => (word ? angleOf(word) : undefined));
  return { azimuth, fromTop, radius: size, isRelative: Boolean(radius?.endsWith("%")) };
}

/** @param {string} text */
function orbitOf(text) {
  const orbit = sphericalOf(text);
  finite([orbit.azimuth, orbit.fromTop, orbit.radius]);
  return orbit.radius === 0 ? refuse("a radius above 0") : orbit;
}

/** @type {(...names: string[]) => (text: string) => string} */
const oneOf =
  (...names) =>
  (text) =>
    names.includes(text) ? text : refuse(names.join(" or "));

/** @type {(field: string, min?: number, max?: number) => Reader} */
const number =
  (field, min = 0, max = HUGE) =>
  (text) => ({ [field]: numberIn(text, min, max) });

/** @type {(field: string, min: number, max: number) => Reader} */
const whole = (field, min, max) => (text) => ({ [field]: wholeIn(text, min, max) });

/** @type {(field: string, most: number) => Reader} */
const degrees = (field, most) => (text) => ({ [field]: numberIn(text, -most, most) * DEGREE });

/** Each name stands for its place in the list. @type {(field: string, names: string[]) => Reader} */
const choice = (field, names) => (text) => {
  const index = names.indexOf(text.toLowerCase());
  return { [field]: index < 0 ? refuse(names.join(" or ")) : index };
};

/** @type {(field: string) => Reader} */
const onOrOff = (field) => choice(field, ["off", "on"]);

/** @type {(field: string) => Reader} */
const point = (field) => (text) => {
  const parts = text.split(",");
  if (parts.length !== 3) refuse("three numbers, such as 0,1.5,-4");
  return { [field]: parts.map((part) => numberIn(part, -HUGE, HUGE)) };
};

/** @type {Reader} */
function background(text) {
  const kinds = ["transparent", "env"]; // in the order of dio_shot_background, whose last is a colour
  const [kind, digits] = [kinds.indexOf(text.toLowerCase()), /^#?([0-9a-f]{6})$/i.exec(text)?.[1]];
  if (kind < 0 && !digits) refuse("transparent, env or a colour such as #20242c");
  return { background: digits ? kinds.length : kind, background_hex: parseInt(digits ?? "0", 16) };
}

/** @type {Record<string, Reader>} */
const pictureReaders = {
  renderer: choice("method", renderers),
  samples: whole("samples", 1, 4096),
  background,
  glass: choice("glass_shows_environment", ["transparent", "env"]),
  "tone-map": choice("tone_map", ["none", "reinhard", "neutral", "aces", "agx"]),
  exposure: number("exposure"),
  bloom: number("bloom", 0, 1),
  material: choice("clay", ["own", "clay"]),
  "point-size": number("point_size", 0.001, 4096),
  "env-intensity": number("environment_intensity"),
  "env-rotation": degrees("environment_rotation", 1e6),
  lights: onOrOff("lights"),
  shadows: onOrOff("shadows"),
  ao: onOrOff("ambient_occlusion"),
  seed: whole("seed", 0, 2 ** 32 - 1),
  bounces: whole("bounces", 0, 256),
  "indirect-limit": number("indirect_limit"),
  aperture: number("aperture"),
  focus: number("focus"),
};

/** @type {Record<string, Reader>} */
const cameraReaders = {
  eye: point("eye"),
  target: point("target"),
  up: point("up"),
  azimuth: degrees("azimuth", 1e6),
  elevation: degrees("elevation", 90),
  frame: choice("frame_all", ["subject", "all"]),
  fov: (text) => ({ fov: numberIn(`${/[a-z]$/i.test(text) ? angleOf(text) / DEGREE : text}`, 0.001, 179.9) }),
  ortho: number("ortho_height"),
  near: number("near_plane", -HUGE),
  far: number("far_plane"),
  scene: whole("scene", 0, 2 ** 31 - 1),
};

const ownReaders = {
  backend: oneOf("webgpu", "gl"),
  loading: oneOf("lazy", "eager"),
  "touch-action": oneOf("pan-y", "pan-x", "none"),
  "max-texture-size": (/** @type {string} */ text) => wholeIn(text, 1, 65536),
  time: (/** @type {string} */ text) => numberIn(text, 0, 1e9),
  "camera-orbit": orbitOf,
  "min-camera-orbit": sphericalOf,
  "max-camera-orbit": sphericalOf,
  "camera-target": positionOf,
  "interpolation-decay": (/** @type {string} */ text) => numberIn(text, 0, HUGE),
  "auto-rotate-delay": (/** @type {string} */ text) => numberIn(text, 0, HUGE),
  "rotation-per-second": (/** @type {string} */ text) => finite([angleOf(text)])[0],
};

/** These are names and addresses. */
const texts = /** @type {const} */ (["src", "env", "root", "poster", "alt", "animation", "variant", "camera"]);

/** These are on while they are there. */
export const switches = /** @type {const} */ ([
  ...["autoplay", "auto-rotate", "walk", "disable-orbit", "disable-pan", "disable-zoom"],
  ...["double-sided", "ground", "denoise", "controls"],
]);

/** model-viewer's names for some of the command's flags. They win. @type {Record<string, string>} */
const synonyms = {
  animation: "animation-name",
  variant: "variant-name",
  env: "environment-image",
  fov: "field-of-view",
  "tone-map": "tone-mapping",
};

export const attributeNames = [
  ...[pictureReaders, cameraReaders, ownReaders].flatMap(Object.keys),
  ...[...texts, ...switches, ...Object.values(synonyms)],
];

/** These say nothing about any other model. */
export const ofOneModel = [
  ...["animation", "animation-name", "variant", "variant-name", "time", "camera", "scene"],
  ...["eye", "target", "near", "far", "ortho", "camera-orbit", "camera-target"],
];

/** Which of an attribute's two names is in use. @param {Element} element @param {string} name */
export const nameInUse = (element, name) =>
  element.getAttribute(synonyms[name] ?? name) ? (synonyms[name] ?? name) : name;

/** An empty attribute counts as absent. @param {Element} element @param {string} name */
export const textOf = (element, name) => element.getAttribute(nameInUse(element, name)) || undefined;

/** Some frameworks write "false" for a switch that is off. @param {Element} element @param {string} name */
export const isOn = (element, name) => ![null, "false"].includes(element.getAttribute(name));

/** All that the attributes say, and what is wrong with any of them. @param {Element} element */
export function readSettings(element) {
  /** @type {Map<string, string>} */
  const problems = new Map();
  /** @param {Record<string, (text: string) => any>} readers @returns {Record<string, any>} By attribute. */
  function readAll(readers) {
    const entries = Object.entries(readers).flatMap(([name, read]) => {
      const text = textOf(element, name);
      try {
        return text === undefined || text === "auto" ? [] : [[name, read(text)]];
      } catch (error) {
        const wanted = /** @type {Error} */ (error).message;
        problems.set(name, `The attribute ${nameInUse(element, name)} takes ${wanted}, not "${text}".`);
        return [];
      }
    });
    return Object.fromEntries(entries);
  }
  const own = /** @type {{[name in keyof ownReaders]?: ReturnType<ownReaders[name]>}} */ (readAll(ownReaders));
  const named = /** @type {{[name in texts[number]]?: string}} */ (
    Object.fromEntries(texts.map((name) => [name, textOf(element, name)]))
  );
  const on = /** @type {Record<switches[number], boolean>} */ (
    Object.fromEntries(switches.map((name) => [name, isOn(element, name)]))
  );
  /** The fields that each attribute sets. @type {Record<string, Fields>[]} */
  const [pictureFields, cameraFields] = [readAll(pictureReaders), readAll(cameraReaders)];
  const hasAllControls = on.controls && element.getAttribute("controls") !== "shop";
  return { ...own, ...named, ...on, hasAllControls, pictureFields, cameraFields, problems };
}

/** The entry of a model's list that an attribute's text names or numbers, or -1. A name wins. @param {string | undefined} text @param {string[]} names */
export function indexIn(text, names) {
  if (text === undefined) return -1;
  if (names.includes(text)) return names.indexOf(text);
  return /^\d+$/.test(text) && Number(text) < names.length ? Number(text) : -1;
}

/** The reverse. @param {number} index @param {string[]} names */
export const valueFor = (index, names) =>
  names[index] && names.indexOf(names[index]) === index ? names[index] : `${index}`;
