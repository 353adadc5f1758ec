// Puts a failure to load into words that a visitor can act on.
import { nameOf, Unavailable } from "../sources.js";
import { NoGraphics } from "./engines.js";
import { Cancelled } from "./slot.js";

/**
 * @typedef {object} Problem
 * @property {string} message What is wrong, and what to do.
 * @property {string} [detail] The cause, for the page's developer.
 * @property {boolean} [isForVisitors] Others show only among the full controls.
 * @property {boolean} [mayPass] Trying again could help.
 * @property {boolean} [isWarning]
 */

export class NotAModel extends Error {}

/** @param {string} thing @param {number} status @returns {Problem} */
function explainServer(thing, status) {
  if (!status) return { message: `${thing} could not be fetched. Check your connection.`, mayPass: true };
  if (status === 404 || status === 410) return { message: `${thing} is missing from the server.` };
  if (status === 401 || status === 403) return { message: `${thing} is on a server that forbids access to it.` };
  return { message: `${thing} could not be fetched, because the server failed (${status}).`, mayPass: true };
}

/** The files that a model lacks. Pictures are apart, since it shows without them. @param {Map<string, unknown>} lacked @param {boolean} pictures */
const lackedAmong = (lacked, pictures) =>
  [...lacked].filter(([path]) => /\.(png|jpe?g|webp|avif|ktx2|tga|bmp)$/i.test(path) === pictures);

/** @param {import("./slot.js").Failure} failure @param {"model" | "panorama"} kind @returns {Problem} */
function explainCause({ source, error, lacked }, kind) {
  const thing = source.address ? `The ${kind === "model" ? "3D model" : kind}` : nameOf(source.path);
  const [path, lack] = lackedAmong(lacked, false)[0] ?? [];
  if (error instanceof Cancelled) return { message: "Loading was cancelled.", mayPass: true };
  if (error instanceof NoGraphics) return { message: "This browser cannot show 3D pictures now.", mayPass: true };
  if (error instanceof NotAModel) return { message: `${thing} cannot be shown: the file is a picture, and no model.` };
  if (error instanceof Unavailable && error.status !== undefined) return explainServer(thing, error.status);
  if (path && lack instanceof Unavailable && /\.(gltf|glb|usd[ac]?)$/i.test(source.path)) {
    if (lack.status !== undefined) return explainServer(`A part of the 3D model, ${nameOf(path)},`, lack.status);
    return { message: `Choose ${nameOf(source.path)} together with ${nameOf(path)}, or drop their folder.` };
  }
  return { message: `${thing} cannot be opened. The file is damaged, or of a kind that is not supported.` };
}

/** @param {import("./slot.js").Failure} failure @param {"model" | "panorama"} kind @returns {Problem} */
export function explainFailure(failure, kind) {
  const { error, source } = failure;
  const problem = explainCause(failure, kind);
  const isPlain = problem.message.startsWith("Choose");
  const detail = isPlain ? "" : error instanceof Error ? error.message : String(error);
  return { ...problem, detail, isForVisitors: kind === "model" || !source.address };
}

/** @param {string[]} warnings @param {Map<string, unknown>} lacked @returns {Problem | undefined} */
export function explainWarnings(warnings, lacked) {
  if (!warnings.length) return undefined;
  const isAskedFor = (/** @type {string} */ name) => warnings.some((text) => text.includes(name));
  const pictures = lackedAmong(lacked, true).filter(([path]) => isAskedFor(nameOf(path)));
  const names = [...new Set(pictures.map(([path]) => nameOf(path)))].slice(0, 6).join(", ");
  const status = pictures
    .map(([, lack]) => (lack instanceof Unavailable && lack.status) || 0)
    .find((each) => each >= 500);
  const cause = status
    ? `The server failed (${status}) to send ${names}.`
    : `Missing: ${names}. Drop or open it to add it.`;
  const message = names ? cause : "The model has flaws, and may not look as it should.";
  return { message, detail: warnings.slice(0, 3).join("\n"), isWarning: true };
}
