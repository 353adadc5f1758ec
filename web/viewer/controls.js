// The buttons and settings that the `controls` attribute shows. They use only the element's public side.
import { indexIn, isOn, nameInUse, textOf, valueFor } from "./attributes.js";
import { contentsOf } from "./contents.js";
import style from "./controls.css";
import { acceptDrops } from "./dropping.js";
import { find, make, setHidden } from "./notices.js";

/** @param {string} path Of a drawing 24 units across. @param {string} [kind] */
const icon = (path, kind = "") =>
  `<svg class="${kind}" viewBox="0 0 24 24" aria-hidden="true"><path d="${path}"/></svg>`;

/** @param {string} name @param {Record<string, string>} labels By value. */
const choices = (name, labels) =>
  Object.entries(labels)
    .map(([value, label]) => `<label><input type="radio" name="${name}" value="${value}"><span>${label}</span></label>`)
    .join("");

const logo = "M12 2.5l8.5 4.75v9.5L12 21.5l-8.5-4.75v-9.5zM3.5 7.25L12 12l8.5-4.75M12 12v9.5";

/** @param {string} name @param {string} label @param {string} path @param {string} [more] Attributes. */
const button = (name, label, path, more = "") =>
  `<button name="${name}" part="button ${name}-button" title="${label}" aria-label="${label}" ${more}>${icon(path)}<span>${label}</span></button>`;

const frameButton = button("frame", "Fit", "M4 9V4h5m6 0h5v5m0 6v5h-5m-6 0H4v-5");
const closed = 'aria-expanded="false"';

// No text of a user's or of a file's ever goes into this.
const markup = `
  <div class="top">
    <div class="title" part="title">${icon(logo, "logo")}<div><p class="name"></p><p class="facts"></p></div></div>
    <div class="bar" part="bar">
      ${button("open", "Open", "M3 18V6h6l2 2.5h10V18z")}
      ${button("save", "Save", "M12 4v11m-4.5-4L12 15.5 16.5 11M5 19.5h14")}
      ${frameButton}
      ${button("walk", "Walk", "M13 4.5a.8.8 0 100-.1M8 21l3-7 1-6-4 2v3m4-5l2 4 3 1m-6 1l3 3 1 4", 'aria-pressed="false"')}
      ${button("contents", "Contents", "M5 5h14M8 5v13h2m-2-6.5h2m3 0h6M13 18h6", closed)}
      ${button("settings", "Settings", "M4 7h9m4 0h3M4 17h3m4 0h9M13 7a2 2 0 104 0 2 2 0 10-4 0M7 17a2 2 0 104 0 2 2 0 10-4 0", closed)}
    </div>
  </div>
  <div class="welcome" part="welcome">
    ${icon(logo, "logo")}
    <p class="heading">Drop a model here</p>
    <p class="formats">glTF, OBJ, FBX, STL, PLY, 3MF, USD or a zip, with its files or its folder.<br>Add an .hdr panorama to light it.</p>
    <button name="open" class="primary" part="button">Choose files</button>
    <small>Your files stay on this device.</small>
  </div>
  <div class="panel contents" part="panel" hidden></div>
  <form class="panel settings" part="panel" hidden>
    <fieldset><legend>Renderer</legend>
      <div class="choices">${choices("renderer", { forward: "Forward", deferred: "Deferred", trace: "Path traced" })}</div>
    </fieldset>
    <fieldset><legend>Tone map</legend>
      <div class="choices">${choices("tone-map", { neutral: "Neutral", aces: "ACES", agx: "AgX", reinhard: "Reinhard", none: "None" })}</div>
    </fieldset>
    <label class="row">Exposure <input type="range" name="exposure" min="-4" max="4" step="0.1"></label>
    <label class="row">Turn the light <input type="range" name="env-rotation" min="-180" max="180"></label>
    <label class="row">Show the panorama <input type="checkbox" role="switch" name="background"></label>
    <label class="row">Shadow on the ground <input type="checkbox" role="switch" name="ground"></label>
    <label class="row">Turn by itself <input type="checkbox" role="switch" name="auto-rotate"></label>
    <output aria-live="off"></output>
  </form>
  <div class="bottom">
    <div class="bar playback" part="bar playback" hidden>
      <button name="play" part="button play-button">${icon("M8 5.5v13l10.5-6.5z", "play")}${icon("M8.5 6v12m7-12v12", "pause")}</button>
      <select name="animation" part="menu" aria-label="Animation"></select>
      <input type="range" name="time" aria-label="Time" min="0" step="any">
      <time></time>
    </div>
    <div class="bar variants" part="bar" hidden><select name="variant" part="menu variants" aria-label="Variant"></select></div>
    <div class="bar light" part="bar" hidden><button name="light" part="button"></button></div>
    <div class="bar for-shop" part="bar">${frameButton}</div>
  </div>
  <input type="file" multiple hidden>`;

const panels = ["settings", "contents"];

/** @type {CSSStyleSheet | undefined} */
let sheet;

/** @param {number} count @param {string} thing */
const counted = (count, thing) => `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;

/** Writes only what differs, because this runs every frame. @param {any} node @param {object} wanted */
function show(node, wanted) {
  for (const [key, value] of Object.entries(wanted)) if (node[key] !== value) node[key] = value;
}

export class Controls {
  element = make("div", { className: "controls", innerHTML: markup });
  #viewer;
  /** The one whose lists are on show. @type {unknown} */ #model;
  #duration = 0;

  /** @param {import("../diorama-viewer.js").DioramaViewer} viewer @param {ShadowRoot} shadow */
  constructor(viewer, shadow) {
    this.#viewer = viewer;
    if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(style);
    shadow.adoptedStyleSheets = [...shadow.adoptedStyleSheets, sheet];
    this.#listenToButtons();
    this.element.oninput = ({ target }) => this.#take(/** @type {HTMLInputElement} */ (target));
    viewer.addEventListener("keydown", ({ key }) => key === "Escape" && this.#showPanel(""));
    acceptDrops(
      viewer,
      (isOver) => this.element.classList.toggle("dragged-over", isOver),
      (files) => this.#open(files),
    );
    viewer.addEventListener("frame", () => this.#refresh());
    new MutationObserver(() => this.#showAttributes()).observe(viewer, { attributes: true });
    this.#showPanel(viewer.clientWidth >= 1400 ? "settings" : "");
    this.#showAttributes();
    this.#refresh();
  }

  /** @param {string} name @returns {HTMLInputElement} */
  #named(name) {
    return find(this.element, `[name="${name}"]`);
  }

  // ---- From the user ----

  #listenToButtons() {
    const viewer = this.#viewer;
    /** @type {HTMLInputElement} */
    const picker = find(this.element, "[type=file]");
    const toggle = (/** @type {string} */ name) => this.#showPanel(find(this.element, `.${name}`).hidden ? name : "");
    /** @type {Record<string, () => unknown>} */
    const buttons = {
      open: () => picker.click(),
      save: () => this.#save(),
      frame: () => viewer.frame(),
      walk: () => viewer.toggleAttribute("walk") && viewer.focus(/** @type {FocusOptions} */ ({ focusVisible: true })),
      settings: () => toggle("settings"),
      contents: () => toggle("contents"),
      play: () => this.#playOrPause(),
      light: () => this.#set("env", textOf(viewer, "env") ?? "studio"),
    };
    for (const each of this.element.querySelectorAll("button")) each.onclick = buttons[each.name];
    picker.onchange = () => {
      if (picker.files?.length) this.#open([...picker.files]);
      picker.value = "";
    };
  }

  /** The button that had the focus may be about to go. @param {File[] | Map<string, Blob>} files */
  #open(files) {
    if (!this.#named("open").matches(":focus")) this.#viewer.focus();
    this.#viewer.open(files);
  }

  /** @param {string} name @param {string | null} value */
  #set(name, value) {
    const viewer = this.#viewer;
    if (value !== null) return viewer.setAttribute(nameInUse(viewer, name), value);
    for (const each of [nameInUse(viewer, name), name]) viewer.removeAttribute(each);
  }

  /** @param {HTMLInputElement} field */
  #take({ name, value, checked, type }) {
    if (name === "time") return this.#viewer.pause(Number(value));
    if (name === "animation") for (const other of ["time", "autoplay"]) this.#set(other, null);
    /** @type {Record<string, string | null>} */
    const special = {
      exposure: (2 ** Number(value)).toPrecision(3),
      "tone-map": value === "neutral" ? null : value, // the default also keeps unlit colours as they are
      background: checked ? "env" : null,
    };
    const plain = type === "checkbox" ? (checked ? "" : null) : value || null;
    if (name) this.#set(name, name in special ? special[name] : plain);
  }

  #playOrPause() {
    const viewer = this.#viewer;
    if (viewer.status?.playing) return viewer.pause();
    if (!viewer.status?.duration) this.#set("animation", valueFor(0, viewer.availableAnimations));
    viewer.play();
  }

  async #save() {
    const button = this.#named("save");
    if (button.ariaDisabled) return;
    button.ariaDisabled = "true"; // a disabled one would lose the focus
    try {
      const href = URL.createObjectURL(await this.#viewer.toBlob());
      const download = `${this.#viewer.model?.name.replace(/\.\w+$/, "")}.png`;
      Object.assign(document.createElement("a"), { href, download }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch {
      // The viewer has already shown why it has no picture.
    }
    button.ariaDisabled = null;
  }

  // ---- To the user ----

  /** @param {string} wanted Its name, or "" for none. */
  #showPanel(wanted) {
    for (const name of panels) {
      setHidden(find(this.element, `.${name}`), name !== wanted, this.#named(name));
      this.#named(name).ariaExpanded = `${name === wanted}`;
    }
    this.#showContents();
  }

  #showContents() {
    const panel = find(this.element, ".contents");
    panel.replaceChildren(...(panel.hidden ? [] : contentsOf(this.#viewer)));
  }

  #showAttributes() {
    const viewer = this.#viewer;
    this.element.hidden = !isOn(viewer, "controls");
    this.element.classList.toggle("shop", viewer.getAttribute("controls") === "shop");
    for (const [name, otherwise] of Object.entries({ renderer: "forward", "tone-map": "neutral" })) {
      Reflect.get(find(this.element, "form"), name).value = textOf(viewer, name) ?? otherwise;
    }
    this.#named("env-rotation").value = viewer.getAttribute("env-rotation") ?? "0";
    this.#named("background").checked = viewer.getAttribute("background") === "env";
    for (const name of ["ground", "auto-rotate"]) this.#named(name).checked = isOn(viewer, name);
    this.#named("walk").ariaPressed = `${isOn(viewer, "walk")}`;
    this.#showChoices();
  }

  #showChoices() {
    const viewer = this.#viewer;
    for (const [name, names] of Object.entries({
      variant: viewer.availableVariants,
      animation: viewer.availableAnimations,
    })) {
      const isFirst = name === "animation" && viewer.status?.duration;
      show(this.#named(name), { selectedIndex: Math.max(indexIn(textOf(viewer, name), names), isFirst ? 0 : -1) + 1 });
    }
  }

  /** @param {string} name @param {string[]} names @param {string} none */
  #showList(name, names, none) {
    const options = names.map((text, i) => new Option(text || `Number ${i + 1}`, valueFor(i, names)));
    this.#named(name).replaceChildren(new Option(none, ""), ...options);
    setHidden(/** @type {HTMLElement} */ (this.#named(name).parentElement), !names.length, this.#viewer);
  }

  #showModel() {
    const { model, availableVariants, availableAnimations } = this.#viewer;
    this.#model = model;
    this.element.classList.toggle("has-model", Boolean(model));
    find(this.element, ".name").textContent = model?.name ?? "";
    const facts = model && `${counted(model.triangles, "triangle")} · ${counted(model.materials, "material")}`;
    find(this.element, ".facts").textContent = facts ?? "";
    this.#showList("variant", availableVariants, "Default");
    this.#showList("animation", availableAnimations, "At rest");
    this.#showChoices();
    this.#showContents();
  }

  #refresh() {
    const { model, status, graphics, panorama } = this.#viewer;
    if (model !== this.#model && (status || !model)) this.#showModel();
    if (!status || !graphics) return;
    setHidden(find(this.element, ".light"), !panorama?.isChosen, this.#viewer);
    show(this.#named("light"), { textContent: "Remove the panorama", title: panorama?.name ?? "" });
    if (status.duration !== this.#duration) this.#showChoices();
    this.#duration = status.duration;
    for (const input of this.element.querySelectorAll("[name=renderer]:not([value=forward])")) {
      show(input, { disabled: !graphics.hasCompute });
      show(input.parentElement, { title: graphics.hasCompute ? "" : "Needs WebGPU" });
    }
    const backend = graphics.backend === "gl" ? "WebGL2" : "WebGPU";
    show(find(this.element, "output"), { textContent: `${backend} · ${counted(status.samples, "sample")} a pixel` });
    // The slider is in stops, either side of the automatic exposure.
    const stops = Math.log2(status.exposure);
    if (!this.#viewer.hasAttribute("exposure")) {
      show(this.#named("exposure"), { min: `${Math.round(stops) - 4}`, max: `${Math.round(stops) + 4}` });
    }
    show(this.#named("exposure"), { value: `${Number(stops.toFixed(1))}` });
    show(this.#named("play"), { ariaLabel: status.playing ? "Pause" : "Play" });
    show(this.#named("time"), { max: `${status.duration}`, value: `${status.time}`, disabled: !status.duration });
    show(find(this.element, "time"), { textContent: `${status.time.toFixed(1)} s` });
  }
}
