// PNG, JPEG, WebP and AVIF, decoded by the browser to the pixels that the file stores: no colour profile, no turning by
// EXIF, and no multiplying by alpha.

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/** @param {Bytes} bytes @param {number} at @param {string} text */
export const hasText = (bytes, at, text) => [...text].every((letter, i) => bytes[at + i] === letter.charCodeAt(0));

/**
 * Browsers always obey EXIF's orientation, so the segment or chunk that holds it is left out.
 * @param {Bytes} bytes
 * @returns {Bytes[] | undefined} The rest of the file; nothing if it is of another format.
 */
function withoutExif(bytes) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  /** @type {(at: number, sizeAt: (at: number) => number, isExif: (at: number) => boolean) => Bytes[]} */
  const cut = (at, sizeAt, isExif) => {
    for (; at + 12 <= bytes.length; at += sizeAt(at)) {
      if (isExif(at)) return [bytes.subarray(0, at), bytes.subarray(at + sizeAt(at))];
    }
    return [bytes];
  };
  if (hasText(bytes, 0, "\xff\xd8\xff")) {
    const isScan = (/** @type {number} */ at) => bytes[at] !== 0xff || bytes[at + 1] === 0xda;
    const sizeAt = (/** @type {number} */ at) => (isScan(at) ? Infinity : 2 + view.getUint16(at + 2));
    return cut(2, sizeAt, (at) => bytes[at + 1] === 0xe1 && hasText(bytes, at + 4, "Exif"));
  }
  if (hasText(bytes, 0, "\x89PNG")) {
    const sizeAt = (/** @type {number} */ at) => 12 + view.getUint32(at);
    return cut(8, sizeAt, (at) => hasText(bytes, at + 4, "eXIf"));
  }
  if (hasText(bytes, 4, "ftyp")) return [bytes];
  return hasText(bytes, 0, "RIFF") && hasText(bytes, 8, "WEBP") ? [bytes] : undefined;
}

/** @param {Bytes} first @param {Bytes} second */
function areEqual(first, second) {
  if (first.length !== second.length) return false;
  for (let i = 0; i < first.length; i++) if (first[i] !== second[i]) return false;
  return true;
}

/**
 * A 2D canvas would multiply by alpha, and lose the colour of transparent pixels.
 * @type {WebGL2RenderingContext | null | undefined}
 */
let gl;

/** @param {ImageBitmap} bitmap @param {Bytes} out */
function readPixels(bitmap, out) {
  if (!gl || gl.isContextLost()) gl = document.createElement("canvas").getContext("webgl2");
  if (!gl || Math.max(bitmap.width, bitmap.height) > gl.getParameter(gl.MAX_TEXTURE_SIZE)) return false;
  const [texture, framebuffer] = [gl.createTexture(), gl.createFramebuffer()];
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  gl.readPixels(0, 0, bitmap.width, bitmap.height, gl.RGBA, gl.UNSIGNED_BYTE, out);
  gl.deleteFramebuffer(framebuffer);
  gl.deleteTexture(texture);
  return gl.getError() === gl.NO_ERROR;
}

/** Decoded pictures, each known by its file's bytes. */
export class Pictures {
  /** @type {{bytes: Bytes, bitmap: ImageBitmap | null}[]} */
  #decoded = [];
  /** @type {Bytes[]} */
  #wanted = [];

  /** Does nothing with a file of another format. @param {Bytes} bytes */
  async add(bytes) {
    const parts = withoutExif(bytes);
    if (!parts) return;
    const decoding = createImageBitmap(new Blob(parts), { premultiplyAlpha: "none", colorSpaceConversion: "none" });
    this.#decoded.push({ bytes, bitmap: await decoding.catch(() => null) });
  }

  /** Null if it is damaged, and nothing if it was never added. @param {Bytes} bytes */
  find(bytes) {
    return this.#decoded.find((picture) => areEqual(picture.bytes, bytes))?.bitmap;
  }

  /** Notes a picture that lay inside a model, where only the library could find it. @param {Bytes} bytes */
  want(bytes) {
    this.#wanted.push(bytes.slice());
  }

  get isWanting() {
    return this.#wanted.length > 0;
  }

  /** Says whether that added any. */
  async addWanted() {
    const before = this.#decoded.length;
    await Promise.all(this.#wanted.splice(0).map((bytes) => this.add(bytes)));
    return this.#decoded.length > before;
  }

  /** Writes RGBA rows from the top, and says whether it could. @param {Bytes} bytes @param {Bytes} out */
  read(bytes, out) {
    const bitmap = this.find(bytes);
    return bitmap ? readPixels(bitmap, out) : false;
  }

  close() {
    for (const { bitmap } of this.#decoded.splice(0)) bitmap?.close();
  }
}
