// What the viewer says over its picture: how far loading has come, and what is wrong. All of it is shown as text.

/** @typedef {import("./explain.js").Problem} Problem */

const markup = `
  <div class="loading" part="progress" hidden>
    <span role="status"></span><button part="button">Cancel</button><progress aria-label="Loading"></progress>
  </div>
  <div class="message" part="message" hidden>
    <p role="alert"></p>
    <button part="button" name="retry">Try again</button><button part="button" name="dismiss" aria-label="Dismiss">×</button>
  </div>`;

/** @param {number} bytes */
const megabytes = (bytes) => (bytes / 1e6).toFixed(1);

/** @template {HTMLElement} [T=HTMLElement] @param {ParentNode} parent @param {string} selector @returns {T} */
export const find = (parent, selector) => /** @type {T} */ (parent.querySelector(selector));

/** @param {string} tag @param {object} properties @param {(Node | string)[]} children */
export function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** Hides or shows a node. The focus does not go with it. @param {HTMLElement} node @param {boolean} isHidden @param {{focus(): void}} heir */
export function setHidden(node, isHidden, heir) {
  if (isHidden && node.matches(":focus-within")) heir.focus();
  node.hidden = isHidden;
}

export class Notices {
  element = make("div", { className: "notices", innerHTML: markup });
  #loading = find(this.element, ".loading");
  #message = find(this.element, ".message");
  /** The messages that are on show, and those that the visitor has closed. @type {string[][]} */
  #texts = [[], []];
  #viewer;

  /** @param {{focus(): void, cancel(): void, retry(): void}} viewer @param {() => void} onDismiss */
  constructor(viewer, onDismiss) {
    this.#viewer = viewer;
    find(this.#loading, "button").onclick = () => viewer.cancel();
    find(this.#message, "[name=retry]").onclick = () => viewer.retry();
    find(this.#message, "[name=dismiss]").onclick = () => {
      this.#texts[1] = this.#texts.flat();
      onDismiss();
    };
  }

  /** @param {string} text Empty hides the bar. @param {boolean} mayCancel @param {number} [loaded] @param {number} [total] */
  progress(text, mayCancel, loaded = 0, total = NaN) {
    const amount = total ? `${megabytes(loaded)} of ${megabytes(total)} MB` : loaded ? `${megabytes(loaded)} MB` : "";
    setHidden(find(this.#loading, "button"), !mayCancel, this.#viewer);
    this.#loading.hidden = !text;
    find(this.#loading, "span").textContent = amount ? `${text} · ${amount}` : text;
    if (total) find(this.#loading, "progress").setAttribute("value", `${loaded / total}`);
    else find(this.#loading, "progress").removeAttribute("value");
  }

  /** @param {Problem[]} problems All that there are now. @param {boolean} withDetails */
  say(problems, withDetails) {
    const textOf = (/** @type {Problem} */ { message, detail }) => `${message}\n${withDetails && detail}`;
    const dismissed = this.#texts[1].filter((text) => problems.some((problem) => textOf(problem) === text));
    const shown = problems.filter((problem) => !dismissed.includes(textOf(problem)));
    const isSame = `${shown.map(textOf)}` === `${this.#texts[0]}`;
    this.#texts = [shown.map(textOf), dismissed];
    if (isSame) return; // or a screen reader would say it again
    const lines = shown.flatMap(({ message, detail }) => [
      make("span", {}, message),
      ...(withDetails && detail ? [make("small", {}, detail)] : []),
    ]);
    setHidden(find(this.#message, "[name=retry]"), !shown.some(({ mayPass }) => mayPass), this.#viewer);
    setHidden(this.#message, !shown.length, this.#viewer);
    this.#message.dataset.kind = shown.every(({ isWarning }) => isWarning) ? "warning" : "error";
    find(this.#message, "p").replaceChildren(...lines);
  }
}
