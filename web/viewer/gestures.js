// Gathers what the visitor does with pointers, the wheel and keys, and leaves to the page whatever scrolls it.

/**
 * @typedef {object} Input Drags are to the right and down, in heights of the picture.
 * @property {number[]} turn
 * @property {number[]} slide
 * @property {number} zoom In notches of a wheel.
 * @property {number[]} step Which way the held keys walk: right, up and ahead.
 */

const KEY_DRAG = 1 / 24;
const ZOOM_A_NOTCH = 0.88;
const SLOP = 4; // pixels that a finger moves before its direction is known

/** @type {Record<string, number[]>} */
const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** By their places on the keyboard. @type {Record<string, number[]>} */
const steps = {
  ...{ KeyW: [0, 0, 1], KeyS: [0, 0, -1], KeyA: [-1, 0, 0], KeyD: [1, 0, 0], KeyE: [0, 1, 0], KeyQ: [0, -1, 0] },
  ...{ ArrowUp: [0, 0, 1], ArrowDown: [0, 0, -1] },
};

/** @returns {Input} */
const noInput = () => ({ turn: [0, 0], slide: [0, 0], zoom: 0, step: [0, 0, 0] });

export class Gestures {
  /** @type {Partial<import("./attributes.js").Settings>} */ settings = {};
  /** Until there is a model, all is left to the page. */ isEnabled = false;
  #input = noInput();
  /** @type {Map<number, number[]>} */ #pointers = new Map();
  /** @type {Set<string>} */ #heldKeys = new Set();
  /** The visitor has pressed on the picture or used its keys, and has not left it since. */ #hasHold = false;
  /** A finger has come down, and may yet turn out to be scrolling. */ #isUndecided = false;
  #surface;
  #host;
  #onInput;

  /** @param {HTMLElement} surface @param {HTMLElement} host @param {() => void} onInput */
  constructor(surface, host, onInput) {
    this.#surface = surface;
    this.#host = host;
    this.#onInput = onInput;
    surface.onpointerdown = (event) => this.#press(event);
    surface.onpointermove = (event) => this.#move(event);
    surface.onpointerup = surface.onpointercancel = ({ pointerId }) => this.#pointers.delete(pointerId);
    surface.onkeydown = (event) => this.#strike(event);
    surface.onkeyup = ({ code }) => this.#heldKeys.delete(code);
    surface.onblur = () => (this.#heldKeys.clear(), (this.#hasHold = false));
    surface.oncontextmenu = (event) => this.#allows("pan") && event.preventDefault();
    surface.addEventListener("wheel", (event) => this.#turnWheel(event), { passive: false });
    host.addEventListener("pointerleave", () => (this.#hasHold = false));
  }

  /** All since the last call, or nothing if that is nothing. */
  take() {
    const input = this.#input;
    this.#input = noInput();
    for (const code of this.#heldKeys) input.step = input.step.map((sum, axis) => sum + steps[code][axis]);
    return Object.values(input).flat().some(Boolean) ? input : undefined;
  }

  /** @param {"orbit" | "pan" | "zoom"} motion */
  #allows(motion) {
    return this.isEnabled && !this.settings[`disable-${motion}`];
  }

  /** The way that a finger scrolls the page: 0 across, 1 down, or -1 for neither. */
  get #scrollingAxis() {
    if (getComputedStyle(this.#host).touchAction === "none") return -1;
    return ["pan-x", "pan-y"].indexOf(this.settings["touch-action"] ?? "pan-y");
  }

  /** @param {boolean} slides @param {number[]} drag */
  #drag(slides, drag) {
    if (!this.#allows(slides ? "pan" : "orbit")) return false;
    const sums = slides ? this.#input.slide : this.#input.turn;
    for (const axis of [0, 1]) sums[axis] += drag[axis];
    this.#onInput();
    return true;
  }

  /** @param {number} notches */
  #zoom(notches) {
    if (!this.#allows("zoom") || !Number.isFinite(notches)) return false;
    this.#input.zoom += notches;
    this.#onInput();
    return true;
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.isPrimary) this.#pointers.clear();
    this.#pointers.set(event.pointerId, [event.clientX, event.clientY]);
    this.#isUndecided = event.pointerType === "touch" && this.#pointers.size === 1 && this.#scrollingAxis >= 0;
    this.#hasHold = true;
    if (event.isTrusted) this.#surface.setPointerCapture(event.pointerId);
  }

  // One pointer orbits, or pans with Shift or another button. Two pan, and zoom as they spread.
  /** @param {PointerEvent} event */
  #move(event) {
    const [from, to] = [this.#pointers.get(event.pointerId), [event.clientX, event.clientY]];
    if (!from) return;
    const drag = [to[0] - from[0], to[1] - from[1]];
    if (this.#isUndecided) {
      const axis = this.#scrollingAxis;
      if (Math.hypot(...drag) < SLOP || Math.abs(drag[axis]) > Math.abs(drag[1 - axis])) return;
      this.#isUndecided = false;
    }
    const other = [...this.#pointers.values()].find((place) => place !== from);
    this.#pointers.set(event.pointerId, to);
    const scale = 1 / (this.#surface.clientHeight * this.#pointers.size);
    this.#drag(Boolean(other) || event.shiftKey || event.buttons > 1, [drag[0] * scale, drag[1] * scale]);
    const gap = (/** @type {number[]} */ [x, y]) => Math.hypot(x - (other?.[0] ?? 0), y - (other?.[1] ?? 0));
    if (other) this.#zoom(Math.log(gap(from) / gap(to)) / Math.log(ZOOM_A_NOTCH));
  }

  /** @param {WheelEvent} event */
  #turnWheel(event) {
    const perNotch = [100, 3, 1][event.deltaMode]; // pixels, lines or pages
    const isOurs = this.#hasHold || this.settings["touch-action"] === "none";
    if (isOurs && this.#zoom(-event.deltaY / perNotch)) event.preventDefault();
  }

  /** @param {KeyboardEvent} event */
  #strike(event) {
    const { key, code, shiftKey } = event;
    if (key === "Escape") this.#hasHold = false;
    if (event.ctrlKey || event.metaKey || event.altKey || !this.isEnabled) return;
    let isUsed = false;
    if (this.settings.walk && code in steps) {
      isUsed = Boolean(this.#heldKeys.add(code));
      this.#onInput();
    } else if (key in arrows) {
      isUsed = this.#drag(shiftKey, [arrows[key][0] * KEY_DRAG, arrows[key][1] * KEY_DRAG]);
    } else if (["+", "=", "-"].includes(key)) {
      isUsed = this.#zoom(key === "-" ? -1 : 1);
    }
    if (isUsed) event.preventDefault();
  }
}
