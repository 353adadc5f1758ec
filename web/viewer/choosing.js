// Decides what the files that a visitor has chosen are for.
import { fromChosen, nameOf } from "../sources.js";

/** @typedef {import("../sources.js").Source} Source */

/** A panorama is twice as wide as it is high. Another picture is more likely a texture. @param {Blob} file */
async function hasShapeOfPanorama(file) {
  const bitmap = await createImageBitmap(file).catch(() => undefined);
  const isWide = bitmap && Math.abs(bitmap.width / bitmap.height - 2) < 0.02;
  bitmap?.close();
  return isWide;
}

/** The same model, with more files round it. @param {Source} source @param {Map<string, Blob>} files @returns {Source} */
function withMore(source, files) {
  const more = fromChosen(files, source.path);
  return { ...source, read: (...all) => more.read(...all).catch(() => source.read(...all)) };
}

/**
 * @param {Map<string, Blob>} files By path.
 * @param {({source: Source, lacked: Map<string, unknown>} | undefined)[]} earlier Models that may lack some of them.
 * @returns {Promise<{model?: Source, isNew?: boolean, panorama?: Source, refusal?: string}>}
 */
export async function sortOut(files, earlier) {
  const paths = [...files.keys()].sort();
  const sourceOf = (/** @type {string | undefined} */ path) => (path ? fromChosen(files, path) : undefined);
  const model = sourceOf(paths.find((path) => /\.(glb|gltf|vrm|obj|fbx|stl|ply|3mf|usd[acz]?|zip)$/i.test(path)));
  const panorama = sourceOf(paths.find((path) => /\.hdr$/i.test(path)));
  if (model) return { model, isNew: true, panorama };

  const names = new Set(paths.map((path) => nameOf(path).toLowerCase()));
  const isChosen = (/** @type {string} */ path) => names.has(nameOf(path).toLowerCase());
  const lacking = earlier.find((each) => each && [...each.lacked.keys()].some(isChosen));
  if (lacking) return { model: withMore(lacking.source, files), isNew: lacking === earlier[0], panorama };
  if (panorama) return { panorama };

  const [[path, file] = []] = files.size === 1 ? files : [];
  if (path && file && (/\.(pfm|exr|ktx2)$/i.test(path) || (await hasShapeOfPanorama(file)))) {
    return { panorama: sourceOf(path) };
  }
  const opening =
    path && /\.(png|jpe?g|webp|avif)$/i.test(path)
      ? `${nameOf(path)} is no panorama, and the model does not ask for it. `
      : "";
  return {
    refusal: `${opening}Choose a model (glTF, OBJ, FBX, STL, PLY, 3MF, USD or zip) with its files, or a panorama.`,
  };
}
