// The element's attributes that describe the shot. They have the names, values and defaults of the command's flags.

/** Fields of a dio_shot, by their names. @typedef {Record<string, number | number[]>} Fields */
/** Throws, or gives the fields that an attribute's text sets. @typedef {(text: string) => Fields} Reader */
/** @typedef {{animations: string[], variants: string[], cameras: string[]}} Lists */

/** In the order of dio_method. */
export const renderers = ["forward", "deferred", "trace"];

const HUGE = 1e30;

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

/** @type {(field: string, min?: number, max?: number) => Reader} */
const number =
  (field, min = 0, max = HUGE) =>
  (text) => ({ [field]: numberIn(text, min, max) });

/** @type {(field: string, min: number, max: number) => Reader} */
const whole = (field, min, max) => (text) => ({ [field]: wholeIn(text, min, max) });

/** @type {(field: string, most: number) => Reader} */
const degrees = (field, most) => (text) => ({ [field]: numberIn(text, -most, most) * (Math.PI / 180) });

/** Each name stands for its place in the list. @type {(field: string, names: string[]) => Reader} */
const choice = (field, names) => (text) => {
  const index = names.indexOf(text.toLowerCase());
  return { [field]: index < 0 ? refuse(names.join(" or ")) : index };
};

/** @type {(field: string) => Reader} */
const onOrOff = (field) => choice(field, ["off", "on"]);

/** @type {(field: string) => Reader} */
const present = (field) => () => ({ [field]: 1 });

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
  return { background: digits ? kinds.length : kind, background_color: parseInt(digits ?? "0", 16) };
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
  "double-sided": present("double_sided"),
  material: choice("clay", ["own", "clay"]),
  "point-size": number("point_size", 0.001, 4096),
  "env-intensity": number("environment_intensity"),
  "env-rotation": degrees("environment_rotation", 1e6),
  lights: onOrOff("lights"),
  shadows: onOrOff("shadows"),
  ao: onOrOff("ambient_occlusion"),
  ground: present("ground"),
  seed: whole("seed", 0, 2 ** 32 - 1),
  bounces: whole("bounces", 0, 256),
  denoise: present("denoise"),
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
  fov: number("fov", 0.001, 179.9),
  ortho: number("ortho_height"),
  near: number("near_plane", -HUGE),
  far: number("far_plane"),
  scene: whole("scene", 0, 2 ** 31 - 1),
};

const readers = { ...pictureReaders, ...cameraReaders, time: number("time", 0, 1e9) };

/** A change to one of these shows in the next picture. */
export const ofPicture = Object.keys(pictureReaders);

/** These pose the model. */
export const ofPose = ["animation", "variant", "time"];

/** A change to one of these places the camera again. */
export const ofCamera = [...Object.keys(cameraReaders), "camera"];

/** These are read as the model loads, so a change loads it again. */
export const ofLoading = ["max-texture-size"];

/** These say nothing about any other model. */
export const ofOneModel = [...ofPose, "eye", "target", "near", "far", "ortho", "camera", "scene"];

/**
 * What `read` makes of an attribute, or undefined without it.
 * @template T
 * @param {Element} element @param {string} name @param {(text: string) => T} read
 */
function readAttribute(element, name, read) {
  const text = element.getAttribute(name);
  try {
    return text === null ? undefined : read(text);
  } catch (cause) {
    throw new Error(`The attribute ${name} takes ${/** @type {Error} */ (cause).message}, not "${text}".`, { cause });
  }
}

/** The shot that an element's attributes describe, of a model with these lists. @param {Element} element @param {Lists} lists */
export function shotOf(element, { animations, variants, cameras }) {
  const moves = animations.length > 0 && (element.hasAttribute("autoplay") || element.hasAttribute("time"));
  /** @type {Fields} */
  const shot = {
    animation: Math.max(chosenIndex(element, "animation", animations), moves ? 0 : -1),
    variant: chosenIndex(element, "variant", variants),
    camera: chosenIndex(element, "camera", cameras),
  };
  for (const [name, read] of Object.entries(readers)) Object.assign(shot, readAttribute(element, name, read));
  return shot;
}

/** @param {Element} element */
export const maxTextureSizeOf = (element) =>
  readAttribute(element, "max-texture-size", (text) => wholeIn(text, 1, 65536)) ?? 16384;

/**
 * The entry of a model's list that an attribute names or numbers; -1 without the attribute. A name wins.
 * @param {Element} element @param {string} attribute @param {string[]} names
 */
export function chosenIndex(element, attribute, names) {
  const wanted = element.getAttribute(attribute);
  if (wanted === null) return -1;
  if (names.includes(wanted)) return names.indexOf(wanted);
  if (/^\d+$/.test(wanted) && Number(wanted) < names.length) return Number(wanted);
  throw new Error(`The model has no ${attribute} "${wanted}".`);
}

/** The reverse. @param {number} index @param {string[]} names */
export const valueFor = (index, names) =>
  names[index] && names.indexOf(names[index]) === index ? names[index] : `${index}`;
