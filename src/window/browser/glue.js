// Gathers a canvas's input between polls, for canvas.c. Keys and their states are numbered as in window.h.
addToLibrary({
  $dioInput: null,

  /** @param {string} code A KeyboardEvent's. @returns {number} -1 for a key that has no number. */
  $dioKeyOf: (code) => {
    const [, character, side, functionKey] =
      /^(?:(?:Key|Digit|Numpad)(.)|(Shift|Control|Alt|Meta)(?:Left|Right)|F(\d+))$/.exec(code) ?? [];
    if (character) return character.charCodeAt(0);
    if (side) return 8 + ["Shift", "Control", "Alt", "Meta"].indexOf(side);
    if (functionKey) return 159 + Number(functionKey);
    const marks = "Space Quote Comma Minus Period Slash Semicolon Equal BracketLeft Backslash BracketRight Backquote";
    const mark = marks.split(" ").indexOf(code);
    if (mark >= 0) return " ',-./;=[\\]`".charCodeAt(mark);
    const others = "Escape Enter Tab Backspace Insert Delete Right Left Down Up PageUp PageDown Home End";
    const other = others.split(" ").indexOf(code.replace(/^(Arrow|Numpad)/, ""));
    return other < 0 ? -1 : 128 + other;
  },

  $dioHold__deps: ["$dioInput"],
  /** @param {number} key @param {boolean} isDown */
  $dioHold: (key, isDown) => {
    const [HELD, PRESSED, RELEASED] = [1, 2, 4];
    const state = dioInput.keys[key];
    if (isDown !== Boolean(state & HELD)) dioInput.keys[key] = (state ^ HELD) | (isDown ? PRESSED : RELEASED);
  },

  $dioOnKey__deps: ["$dioHold", "$dioKeyOf"],
  /** @param {KeyboardEvent} event */
  $dioOnKey: (event) => {
    const REPEATED = 8;
    const isDown = event.type === "keydown";
    const key = dioKeyOf(event.code);
    const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
    if (isDown && !isShortcut && [...event.key].length === 1) dioInput.text += event.key;
    if (key < 0) return;
    const modifier = [event.shiftKey, event.ctrlKey, event.altKey, event.metaKey][key - 8]; // either side
    dioHold(key, modifier ?? isDown);
    if (event.repeat) dioInput.keys[key] |= REPEATED;
    const wouldScroll = /^(Space|Arrow|Page|Home|End)/.test(event.code);
    if (wouldScroll && !isShortcut && !event.altKey) event.preventDefault();
  },

  $dioMove__deps: ["$dioInput"],
  /** @param {number} x @param {number} y @param {boolean} isJump Arriving somewhere else is no motion. */
  $dioMove: (x, y, isJump) => {
    const { pointer, motion, drags, keys } = dioInput;
    for (const sum of isJump ? [] : [motion, ...drags.filter((_, button) => keys[button] & 1)]) {
      sum[0] += x - pointer[0];
      sum[1] += y - pointer[1];
    }
    dioInput.pointer = [x, y];
  },

  // One finger is the left button. More are the right one, at their centre, and spreading them turns the wheel.
  $dioOnTouch__deps: ["$dioHold", "$dioMove"],
  /** @param {PointerEvent} event */
  $dioOnTouch: (event) => {
    const { fingers } = dioInput;
    const isMove = event.type === "pointermove";
    if (event.type !== "pointerdown" && !fingers.has(event.pointerId)) return;
    fingers.set(event.pointerId, [event.offsetX, event.offsetY]);
    if (!isMove && event.type !== "pointerdown") fingers.delete(event.pointerId);
    const places = [...fingers.values()];
    if (places.length) {
      const [x, y] = [0, 1].map((axis) => places.reduce((sum, place) => sum + place[axis], 0) / places.length);
      const spread = Math.hypot(places[0][0] - x, places[0][1] - y);
      const zoomPerNotch = 1 / 0.9;
      if (isMove && spread && dioInput.spread) {
        dioInput.wheel[1] += Math.log(spread / dioInput.spread) / Math.log(zoomPerNotch);
      }
      dioInput.spread = spread;
      dioMove(x, y, !isMove);
    }
    dioHold(0, places.length === 1);
    dioHold(1, places.length > 1);
    dioInput.isHovered = places.length > 0;
  },

  $dioOnPointer__deps: ["$dioOnTouch"],
  /** @param {PointerEvent} event */
  $dioOnPointer: (event) => {
    if (event.type === "pointerdown") Module.canvas.setPointerCapture(event.pointerId);
    if (event.pointerType === "touch") return dioOnTouch(event);
    if (event.type !== "pointercancel") dioMove(event.offsetX, event.offsetY, !dioInput.isHovered);
    dioInput.isHovered = event.type !== "pointerleave";
    const beganElsewhere = !Module.canvas.hasPointerCapture(event.pointerId);
    for (const button of [0, 1, 2]) dioHold(button, !beganElsewhere && Boolean((event.buttons >> button) & 1));
  },

  /** @param {WheelEvent} event */
  $dioOnWheel: (event) => {
    const perNotch = [100, 3, 1][event.deltaMode]; // pixels, lines or pages
    dioInput.wheel[0] -= event.deltaX / perNotch;
    dioInput.wheel[1] -= event.deltaY / perNotch;
    event.preventDefault();
  },

  $dioNoMotion: () => ({
    motion: [0, 0],
    drags: [
      [0, 0],
      [0, 0],
      [0, 0],
    ],
    wheel: [0, 0],
    text: "",
  }),

  dio_js_open_canvas__deps: ["$dioOnKey", "$dioOnPointer", "$dioOnWheel", "$dioNoMotion"],
  dio_js_open_canvas: () => {
    const { canvas } = Module;
    if (!canvas) return false;
    const listening = new AbortController();
    const keys = new Uint8Array(256);
    dioInput = { ...dioNoMotion(), listening, keys, pointer: [0, 0], fingers: new Map(), spread: 0, isHovered: false };
    /** @type {(types: string, listener: (event: any) => void) => void} */
    const on = (types, listener) => {
      for (const type of types.split(" ")) {
        canvas.addEventListener(type, listener, { signal: listening.signal, passive: false });
      }
    };
    on("keydown keyup", dioOnKey);
    on("pointerdown pointermove pointerup pointercancel pointerleave", dioOnPointer);
    on("wheel", dioOnWheel);
    on("contextmenu", (event) => event.preventDefault());
    on("blur", () => keys.forEach((_, key) => dioHold(key, false)));
    if (!canvas.hasAttribute("tabindex")) canvas.tabIndex = 0;
    canvas.style.touchAction ||= "none";
    return true;
  },

  dio_js_close_canvas: () => dioInput.listening.abort(),

  /** @param {number} title */
  dio_js_label_canvas: (title) => Module.canvas.setAttribute("aria-label", UTF8ToString(title)),

  // The canvas's natural size, for a page that gives it none. It must not follow the number of pixels, which follows it.
  /** @param {number} width @param {number} height */
  dio_js_suggest_size: (width, height) => {
    const containIntrinsicSize = `${width}px ${height}px`;
    Object.assign(Module.canvas.style, { contain: "size", containIntrinsicSize, aspectRatio: `${width} / ${height}` });
  },

  $dioIsLocked: () => /** @type {Document} */ (Module.canvas.getRootNode()).pointerLockElement === Module.canvas,

  dio_js_measure_canvas__deps: ["$dioIsLocked"],
  /** @param {number} out */
  dio_js_measure_canvas: (out) => {
    const { canvas } = Module;
    const { clientWidth: width, clientHeight: height } = canvas;
    const isFocused = (dioInput.field ?? canvas).matches(":focus");
    const isHidden = document.hidden || !width || !height;
    const flags = [isFocused, dioInput.isHovered, isHidden, dioIsLocked(), canvas.matches(":fullscreen")];
    HEAPF32.set([width, height, devicePixelRatio, ...flags.map(Number)], out / 4);
  },

  dio_js_take_input__deps: ["$dioNoMotion", "$stringToUTF8"],
  /** @param {number} positions @param {number} outKeys @param {number} outText @param {number} capacity */
  dio_js_take_input: (positions, outKeys, outText, capacity) => {
    const { pointer, motion, drags, wheel, keys, text } = dioInput;
    HEAPF32.set([pointer, motion, ...drags, wheel].flat(), positions / 4);
    HEAPU8.set(keys, outKeys);
    stringToUTF8(text, outText, capacity);
    for (let key = 0; key < keys.length; key++) keys[key] &= 1;
    Object.assign(dioInput, dioNoMotion());
  },
});
