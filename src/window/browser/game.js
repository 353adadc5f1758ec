// What games need of a canvas beyond glue.js. A program that calls none of it does not download it.
addToLibrary({
  // A browser grants a lock or the full screen only just after the user has done something. So a wish is tried at once,
  // and again at each click on the canvas for as long as it stands.
  $dioWish__deps: ["$dioInput"],
  /** @param {"lock" | "fullscreen"} name @param {(() => Promise<void> | undefined) | null} request */
  $dioWish: (name, request) => {
    dioInput.wishes?.[name]?.abort();
    if (!request) return undefined;
    const wish = new AbortController();
    dioInput.wishes = { ...dioInput.wishes, [name]: wish };
    const signal = AbortSignal.any([wish.signal, dioInput.listening.signal]);
    const attempt = () => void request()?.catch(() => {});
    Module.canvas.addEventListener("click", attempt, { signal });
    if (navigator.userActivation.isActive) attempt();
    return signal;
  },

  // A locked pointer has motion but no position, and cannot be captured. So glue.js must not see its events.
  $dioOnLockedPointer__deps: ["$dioHold"],
  /** @param {PointerEvent} event */
  $dioOnLockedPointer: (event) => {
    if (!dioIsLocked()) return;
    event.stopImmediatePropagation();
    const { motion, drags, keys } = dioInput;
    for (const sum of event.type === "pointermove" ? [motion, ...drags.filter((_, button) => keys[button] & 1)] : []) {
      sum[0] += event.movementX;
      sum[1] += event.movementY;
    }
    for (const button of [0, 1, 2]) dioHold(button, Boolean((event.buttons >> button) & 1));
  },

  dio_js_lock_pointer__deps: ["$dioWish", "$dioOnLockedPointer", "$dioIsLocked"],
  /** @param {boolean} locked */
  dio_js_lock_pointer: (locked) => {
    if (Boolean(locked) === (dioInput.wishes?.lock?.signal.aborted === false)) return;
    const { canvas } = Module;
    const signal = dioWish("lock", locked ? () => (dioIsLocked() ? undefined : canvas.requestPointerLock?.()) : null);
    signal?.addEventListener("abort", () => dioIsLocked() && document.exitPointerLock());
    for (const type of signal ? ["pointerdown", "pointermove", "pointerup"] : []) {
      canvas.addEventListener(type, dioOnLockedPointer, { signal, capture: true });
    }
  },

  // Once granted the wish is over, so that a user who leaves the full screen is not sent back by the next click.
  dio_js_set_fullscreen__deps: ["$dioWish"],
  /** @param {boolean} fullscreen */
  dio_js_set_fullscreen: (fullscreen) => {
    const { canvas } = Module;
    const isFull = canvas.matches(":fullscreen");
    const request = () => canvas.requestFullscreen?.().then(() => void dioWish("fullscreen", null));
    dioWish("fullscreen", fullscreen && !isFull ? request : null);
    if (!fullscreen && isFull) document.exitFullscreen().catch(() => {});
  },

  // Only a text field gets an input method, pasting and a keyboard on the screen. So an unseen one takes the focus.
  dio_js_set_typing__deps: ["$dioOnKey", "$dioHold"],
  /** @param {boolean} isTyping */
  dio_js_set_typing: (isTyping) => {
    const { canvas } = Module;
    if (Boolean(isTyping) === Boolean(dioInput.field)) return;
    if (dioInput.field) {
      const { field } = dioInput;
      const hasFocus = field.matches(":focus");
      dioInput.field = undefined;
      field.remove();
      return void (hasFocus && canvas.focus({ preventScroll: true }));
    }
    const field = (dioInput.field = document.createElement("input"));
    const { signal } = dioInput.listening;
    Object.assign(field, { ariaLabel: canvas.ariaLabel, autocapitalize: "off", autocomplete: "off", tabIndex: -1 });
    field.style.cssText = "position: fixed; top: 0; left: 0; opacity: 0; pointer-events: none";
    /** @param {KeyboardEvent} event */
    const onKey = (event) => {
      const { text } = dioInput;
      if (!event.isComposing) dioOnKey(event);
      if (!event.defaultPrevented) dioInput.text = text; // the field will have it
    };
    const takeText = () => {
      dioInput.text += field.value;
      field.value = "";
    };
    field.onkeydown = field.onkeyup = onKey;
    field.oninput = (event) => void (/** @type {InputEvent} */ (event).isComposing || takeText());
    field.addEventListener("compositionend", takeText);
    field.onblur = () => dioInput.keys.forEach((_, key) => key > 2 && dioHold(key, false));
    // A click would give the canvas the focus.
    canvas.addEventListener(
      "mousedown",
      (event) => void (dioInput.field === field && (event.preventDefault(), field.focus())),
      { signal },
    );
    signal.addEventListener("abort", () => field.remove());
    canvas.after(field);
    field.focus({ preventScroll: true });
  },

  /** @param {number} slot @param {number} out */
  dio_read_raw_gamepad: (slot, out) => {
    const pad = navigator.getGamepads?.()[slot];
    if (!pad?.connected || pad.mapping !== "standard") return false;
    HEAPF32.set(pad.axes.slice(0, 4), out / 4);
    HEAPF32.set(
      pad.buttons.slice(0, 17).map(({ value }) => value),
      out / 4 + 4,
    );
    return true;
  },
});
