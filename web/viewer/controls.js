// The buttons and settings that the `controls` attribute shows. They use only the element's public side.
import { chosenIndex, valueFor } from "./attributes.js";
import { acceptDrops } from "./dropping.js";
import { find } from "./notices.js";

/** @param {string} path Of a drawing 24 units across. @param {string} [kind] */
const icon = (path, kind = "") =>
  `<svg class="${kind}" viewBox="0 0 24 24" aria-hidden="true"><path d="${path}"/></svg>`;

/** @param {string} name @param {Record<string, string>} labels By value. */
const choices = (name, labels) =>
  Object.entries(labels)
    .map(([value, label]) => `<label><input type="radio" name="${name}" value="${value}"><span>${label}</span></label>`)
    .join("");

const logo = "M12 2.5l8.5 4.75v9.5L12 21.5l-8.5-4.75v-9.5zM3.5 7.25L12 12l8.5-4.75M12 12v9.5";

// No text of a user's or of a file's ever goes into this.
const markup = `
  <header>
    <div class="title">${icon(logo, "logo")}<div><h1>Diorama</h1><p class="facts"></p></div></div>
    <nav>
      <button name="open" title="Open a model or a panorama">${icon("M3 18V6h6l2 2.5h10V18z")}<span>Open</span></button>
      <button name="save" title="Save the picture">${icon("M12 4v11m-4.5-4L12 15.5 16.5 11M5 19.5h14")}<span>Save</span></button>
      <button name="frame" title="Fit the model" aria-label="Fit the model">${icon("M4 9V4h5m6 0h5v5m0 6v5h-5m-6 0H4v-5")}</button>
      <button name="settings" title="Settings" aria-label="Settings" aria-expanded="false">
        ${icon("M4 7h9m4 0h3M4 17h3m4 0h9M13 7a2 2 0 104 0 2 2 0 10-4 0M7 17a2 2 0 104 0 2 2 0 10-4 0")}</button>
    </nav>
  </header>
  <section class="welcome">
    ${icon(logo, "logo")}
    <h2>Drop a model here</h2>
    <p>glTF, OBJ, FBX, STL, PLY, 3MF, USD or a zip, with its files or its folder.<br>Add an .hdr panorama to light it.</p>
    <button name="open" class="primary">Choose files</button>
    <small>Your files stay on this device.</small>
  </section>
  <form class="settings" hidden>
    <fieldset><legend>Renderer</legend>
      <div class="choices">${choices("renderer", { forward: "Forward", deferred: "Deferred", trace: "Path traced" })}</div>
    </fieldset>
    <fieldset><legend>Tone map</legend>
      <div class="choices">${choices("tone-map", { neutral: "Neutral", aces: "ACES", reinhard: "Reinhard", none: "None" })}</div>
    </fieldset>
    <label class="row variants">Variant <select name="variant"></select></label>
    <label class="row">Exposure <input type="range" name="exposure" min="-4" max="4" step="0.1"></label>
    <label class="row">Turn the light <input type="range" name="env-rotation" min="-180" max="180"></label>
    <label class="row">Show the panorama <input type="checkbox" role="switch" name="background"></label>
    <label class="row">Shadow on the ground <input type="checkbox" role="switch" name="ground"></label>
    <output></output>
  </form>
  <div class="playback" hidden>
    <button name="play">${icon("M8 5.5v13l10.5-6.5z", "play")}${icon("M8.5 6v12m7-12v12", "pause")}</button>
    <select name="animation" aria-label="Animation"></select>
    <input type="range" name="time" aria-label="Time" min="0" step="any">
    <time></time>
  </div>
  <input type="file" multiple hidden>`;

/** @param {number} count @param {string} thing */
const counted = (count, thing) => `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;

/** Writes only what differs, because this runs every frame. @param {any} node @param {object} wanted */
function show(node, wanted) {
  for (const [key, value] of Object.entries(wanted)) if (node[key] !== value) node[key] = value;
}

export class Controls {
  element = Object.assign(document.createElement("div"), { className: "controls", innerHTML: markup });
  #viewer;
  /** The one whose lists are on show. @type {unknown} */ #model;

  /** @param {import("../diorama-viewer.js").DioramaViewer} viewer */
  constructor(viewer) {
    this.#viewer = viewer;
    /** @type {HTMLInputElement} */
    const picker = find(this.element, "[type=file]");
    /** @type {Record<string, () => unknown>} */
    const buttons = {
      open: () => picker.click(),
      save: () => this.#save(),
      frame: () => viewer.frame(),
      settings: () => this.#showSettings(Boolean(find(this.element, ".settings").hidden)),
      play: () => this.#playOrPause(),
    };
    for (const button of this.element.querySelectorAll("button")) button.onclick = buttons[button.name];
    picker.onchange = () => {
      if (picker.files?.length) viewer.open([...picker.files]);
      picker.value = "";
    };
    this.element.oninput = ({ target }) => this.#take(/** @type {HTMLInputElement} */ (target));
    acceptDrops(
      viewer,
      (isOver) => this.element.classList.toggle("dragged-over", isOver),
      (files) => viewer.open(files),
    );
    viewer.addEventListener("frame", () => this.#refresh());
    new MutationObserver(() => this.#showAttributes()).observe(viewer, { attributes: true });
    this.#showSettings(viewer.clientWidth >= 1400);
    this.#showAttributes();
  }

  /** @param {string} name @returns {HTMLInputElement} */
  #named(name) {
    return find(this.element, `[name="${name}"]`);
  }

  // ---- From the user ----

  /** @param {HTMLInputElement} field */
  #take({ name, value, checked }) {
    const viewer = this.#viewer;
    if (name === "time") return viewer.pause(Number(value));
    if (name === "animation") for (const other of ["time", "autoplay"]) viewer.removeAttribute(other);
    /** @type {Record<string, string | null>} */
    const special = {
      exposure: (2 ** Number(value)).toPrecision(3),
      "tone-map": value === "neutral" ? null : value, // the default also keeps unlit colours as they are
      background: checked ? "env" : null,
      ground: checked ? "" : null,
    };
    const wanted = name in special ? special[name] : value || null;
    if (wanted === null) viewer.removeAttribute(name);
    else if (name) viewer.setAttribute(name, wanted);
  }

  #playOrPause() {
    const viewer = this.#viewer;
    if (viewer.status?.playing) viewer.pause();
    else if (viewer.status?.duration) viewer.play();
    else viewer.setAttribute("animation", valueFor(0, viewer.model?.animations ?? []));
  }

  async #save() {
    const button = this.#named("save");
    button.disabled = true;
    try {
      const href = URL.createObjectURL(await this.#viewer.toBlob());
      const download = `${this.#viewer.model?.name.replace(/\.\w+$/, "")}.png`;
      Object.assign(document.createElement("a"), { href, download }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch {
      // The viewer has already shown why it has no picture.
    }
    button.disabled = false;
  }

  // ---- To the user ----

  /** @param {boolean} isOpen */
  #showSettings(isOpen) {
    find(this.element, ".settings").hidden = !isOpen;
    this.#named("settings").ariaExpanded = `${isOpen}`;
  }

  #showAttributes() {
    const viewer = this.#viewer;
    for (const [name, otherwise] of Object.entries({ renderer: "forward", "tone-map": "neutral" })) {
      Reflect.get(find(this.element, "form"), name).value = viewer.getAttribute(name) ?? otherwise;
    }
    this.#named("env-rotation").value = viewer.getAttribute("env-rotation") ?? "0";
    this.#named("background").checked = viewer.getAttribute("background") === "env";
    this.#named("ground").checked = viewer.hasAttribute("ground");
    this.#showList("variant", viewer.model?.variants ?? [], "Default");
    this.#showList("animation", viewer.model?.animations ?? [], "At rest");
  }

  /** @param {string} name @param {string[]} names @param {string} none */
  #showList(name, names, none) {
    /** @type {HTMLSelectElement} */
    const list = find(this.element, `[name=${name}]`);
    const options = names.map((text, i) => new Option(text || `Number ${i + 1}`, valueFor(i, names)));
    list.replaceChildren(new Option(none, ""), ...options);
    try {
      const starts =
        name === "animation" && (this.#viewer.hasAttribute("autoplay") || this.#viewer.hasAttribute("time"));
      list.selectedIndex = Math.max(chosenIndex(this.#viewer, name, names), starts ? 0 : -1) + 1;
    } catch {
      list.selectedIndex = 0; // the viewer shows the error
    }
  }

  #showModel() {
    const { model } = this.#viewer;
    this.#model = model;
    this.element.classList.toggle("has-model", Boolean(model));
    find(this.element, "h1").textContent = model?.name ?? "Diorama";
    const facts = model && `${counted(model.triangles, "triangle")} · ${counted(model.materials, "material")}`;
    find(this.element, ".facts").textContent = facts ?? "";
    find(this.element, ".variants").hidden = !model?.variants.length;
    find(this.element, ".playback").hidden = !model?.animations.length;
    this.#showAttributes();
  }

  #refresh() {
    const { model, status, graphics } = this.#viewer;
    if (model !== this.#model) this.#showModel();
    if (!status || !graphics) return;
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
