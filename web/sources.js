// Where files come from: a server, or the user's own choice.

/** @typedef {import("./pictures.js").Bytes} Bytes */
/** @typedef {(loaded: number, total: number) => void} OnProgress In bytes; the total is NaN while it is unknown. */

/**
 * A file, and the way to those around it.
 * @typedef {object} Source
 * @property {string} path
 * @property {string} root What every path that a model may name starts with: "", or a folder and a slash.
 * @property {string} [address] Of one that is on a server.
 * @property {(path: string, onProgress: OnProgress, signal?: AbortSignal) => Promise<Bytes>} read
 */

/** A file cannot be had. */
export class Unavailable extends Error {
  /** @param {string} message @param {number} [status] The server's answer; 0 if it gave none, and nothing without one. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {string} text */
export function decodePercents(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // a % that starts no escape stands for itself
  }
}

/** @param {string} path */
export const folderOf = (path) => path.slice(0, path.lastIndexOf("/") + 1);

/** @param {string} path */
export const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);

/** Resolves "." and "..". What leads above the start begins with "../". @param {string} path */
export function normalize(path) {
  const parts = [];
  for (const part of path.split(/[/\\]/)) {
    if (part === ".." && parts.length && parts.at(-1) !== "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** @param {string | URL} url @param {OnProgress} [onProgress] @param {AbortSignal} [signal] @returns {Promise<Bytes>} */
export async function download(url, onProgress, signal) {
  /** @type {(reason: string, status?: number) => never} */
  const fail = (reason, status = 0) => {
    throw new Unavailable(`Cannot fetch ${String(url).slice(0, 300)}: ${reason}.`, status);
  };
  const response = await fetch(url, { signal }).catch(() => fail("the server is out of reach, or forbids it (CORS)"));
  if (!response.ok) fail(`the server answered ${response.status}`, response.status);
  const { headers, body } = response;
  const total = headers.has("content-encoding") ? NaN : Number(headers.get("content-length") ?? NaN);
  let loaded = 0;
  const counter = new TransformStream({
    transform(chunk, stream) {
      onProgress?.((loaded += chunk.length), total);
      stream.enqueue(chunk);
    },
  });
  const whole = new Response(body?.pipeThrough(counter)).arrayBuffer();
  return new Uint8Array(await whole.catch(() => fail("the connection broke")));
}

/** @param {string} path */
export const encodePath = (path) => path.split("/").map(encodeURIComponent).join("/");

/**
 * A file on a server, which keeps the path that it has there. A model may name files in `root`, by default its folder.
 * @param {string | URL} address @param {string | null} [root]
 * @returns {Source}
 */
export function fromAddress(address, root) {
  const url = new URL(address, document.baseURI);
  if (!url.pathname.startsWith("/")) {
    const alone = url.protocol.slice(0, -1); // blob: or data:
    /** @type {Source["read"]} */
    const read = async (path, onProgress, signal) => {
      if (path !== alone) throw new Error(`A ${url.protocol} address has no folder.`);
      return download(url, onProgress, signal);
    };
    return { path: alone, root: "", address: url.href, read };
  }
  const pathOf = (/** @type {URL} */ { pathname }) => normalize(decodePercents(pathname));
  const urlOf = (/** @type {string} */ path) => new URL(`/${encodePath(path)}`, url);
  const path = pathOf(url) || "index";
  return {
    path,
    root: root ? folderOf(`${pathOf(new URL(root, url))}/`).replace(/^\//, "") : folderOf(path),
    address: url.href,
    read: (wanted, onProgress, signal) => download(wanted === path ? url : urlOf(wanted), onProgress, signal),
  };
}

/**
 * One of the files that the user has chosen. People choose a model's files without their folders, so a name is enough.
 * @param {Map<string, Blob>} chosen @param {string} path
 * @returns {Source}
 */
export function fromChosen(chosen, path) {
  /** @param {string} wanted */
  async function read(wanted) {
    const alike = [...chosen].filter(([other]) => nameOf(other).toLowerCase() === nameOf(wanted).toLowerCase());
    const file = chosen.get(wanted) ?? (alike.length === 1 ? alike[0][1] : undefined);
    if (!file) throw new Unavailable(`${wanted} is not among the files.`);
    return new Uint8Array(await file.arrayBuffer());
  }
  return { path, root: "", read };
}
