// Pins the element's children to points of the model: <button slot="hotspot-lid" data-position="0 1 0">.
import { positionOf } from "./attributes.js";

/** @typedef {{holder: HTMLElement, child: HTMLElement, position: number[], normal: number[]}} Hotspot */

const SLACK = 0.01; // of the model's radius: a point that is on a surface is not behind it

/** Three numbers, or nothing. @param {string | undefined} text */
function vectorOf(text) {
  try {
    const numbers = positionOf(text ?? "").filter((number) => number !== undefined);
    return numbers.length === 3 ? numbers : undefined;
  } catch {
    return undefined;
  }
}

export class Hotspots {
  element = Object.assign(document.createElement("div"), { className: "hotspots" });
  /** They must be placed, even if the picture has not changed. */
  isChanged = false;
  /** By the name of their slot. @type {Map<string, Hotspot>} */ #all = new Map();
  #host;

  /** @param {HTMLElement} host @param {() => void} onChange */
  constructor(host, onChange) {
    this.#host = host;
    const attributeFilter = ["slot", "data-position", "data-normal"];
    const observer = new MutationObserver(() => (this.gather(), onChange()));
    observer.observe(host, { childList: true, subtree: true, attributeFilter });
  }

  gather() {
    const last = this.#all;
    this.#all = new Map();
    for (const child of /** @type {Iterable<HTMLElement>} */ (this.#host.children)) {
      const position = child.slot.startsWith("hotspot") && vectorOf(child.dataset.position);
      if (!position || this.#all.has(child.slot)) continue;
      const holder = last.get(child.slot)?.holder ?? this.#addHolder(child.slot);
      this.#all.set(child.slot, { holder, child, position, normal: vectorOf(child.dataset.normal) ?? [0, 0, 0] });
    }
    for (const [name, { holder }] of last) if (!this.#all.has(name)) holder.remove();
    this.isChanged = true;
  }

  /** @param {string} name */
  #addHolder(name) {
    const holder = this.element.appendChild(document.createElement("div"));
    holder.append(Object.assign(document.createElement("slot"), { name }));
    holder.part.add("hotspot");
    return holder;
  }

  /** @param {import("./view.js").View | undefined} view Without one, all are hidden. */
  place(view) {
    this.isChanged = false;
    const slack = view && this.#all.size ? SLACK * view.subject.radius : 0;
    for (const { holder, child, position, normal } of this.#all.values()) {
      const [x, y, , isSeen] = view?.call("project", ...position, ...normal, slack) ?? [];
      if (isSeen) Object.assign(holder.style, { left: `${100 * x}%`, top: `${100 * y}%` });
      holder.classList.toggle("seen", Boolean(isSeen));
      child.toggleAttribute("data-visible", Boolean(isSeen));
    }
  }
}
