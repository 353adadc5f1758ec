// From the settings to the shot of one model.
import { indexIn } from "./attributes.js";
import { Refusal } from "./engine.js";

/** @typedef {import("./attributes.js").Settings} Settings */
/** @typedef {import("./view.js").Fields} Fields */
/** @typedef {import("./view.js").View} View */

const FOV_FOR_WALKING = 65;

/**
 * The fields that each attribute sets, and what is wrong with those that name parts of the model.
 * @param {Settings} settings @param {View["lists"]} lists @param {boolean} moves Even if no animation is named.
 */
export function shotOf(settings, lists, moves) {
  /** @type {Record<string, Fields>} */
  const fields = {
    ...(settings.walk && { walk: { fov: FOV_FOR_WALKING } }),
    ...settings.pictureFields,
    ...settings.cameraFields,
    ground: { ground: Number(settings.ground) },
    denoise: { denoise: Number(settings.denoise) },
    "double-sided": { double_sided: Number(settings["double-sided"]) },
  };
  /** @type {Map<string, string>} */
  const problems = new Map();
  for (const name of /** @type {const} */ (["animation", "variant", "camera"])) {
    const [text, names] = [settings[name], lists[`${name}s`]];
    const index = indexIn(text, names);
    if (text && index < 0) problems.set(name, `The model has no ${name} "${text}".`);
    const takesFirst = { animation: moves, variant: false, camera: settings.walk && !fields.eye }[name];
    fields[name] = { [name]: index < 0 && takesFirst && names.length ? 0 : index };
  }
  return { fields, problems };
}

/**
 * Shows the shot, less any attribute that the library refuses, such as an `eye` at the `target`.
 * @param {View} view @param {Record<string, Fields>} fields @param {Fields} more @param {bigint} panorama
 * @returns {{shot: Fields, problems: Map<string, string>}}
 */
export function showLeniently(view, fields, more, panorama) {
  const problems = new Map();
  for (const left = new Map(Object.entries(fields)); ;) {
    const shot = Object.assign({}, ...left.values(), more);
    try {
      view.show(shot, panorama);
      return { shot, problems };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const field = error.path.replace(/^cameras\[.*/, "camera");
      const [name] = [...left].find(([, set]) => field in set) ?? [];
      if (!name) throw error;
      problems.set(name, `The attribute ${name} ${error.reason}.`);
      left.delete(name);
    }
  }
}
