// Files and whole folders, dropped on an element.

/** @param {FileSystemEntry} entry @param {Map<string, Blob>} files By path. */
async function collect(entry, files) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return void files.set(entry.fullPath.slice(1), file);
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!some.length) return;
    await Promise.allSettled(some.map((child) => collect(child, files)));
  }
}

/** @param {DataTransfer} transfer */
async function filesOf(transfer) {
  /** @type {Map<string, Blob>} */
  const files = new Map();
  const collecting = [...transfer.items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? collect(entry, files) : file && files.set(file.name, file);
  });
  await Promise.allSettled(collecting);
  return files;
}

/**
 * Takes drops while the element has its full controls.
 * @param {HTMLElement} element
 * @param {(isOver: boolean) => void} onHover
 * @param {(files: Map<string, Blob>) => void} onDrop
 */
export function acceptDrops(element, onHover, onDrop) {
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    element.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files") || Reflect.get(element, "controls") !== true) return;
      event.preventDefault();
      onHover(type === "dragover");
      if (type === "drop") filesOf(event.dataTransfer).then(onDrop);
    });
  }
}
