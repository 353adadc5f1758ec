// <diorama-viewer src="chair.glb">: a model on any page. docs/web.md lists its attributes, methods and events.
import { Prepared } from "./files.js";
import { fromAddress, fromChosen, nameOf } from "./sources.js";
import { maxTextureSizeOf, ofCamera, ofLoading, ofOneModel, ofPicture, ofPose, shotOf } from "./viewer/attributes.js";
import { DeviceLost, Engine, nextFrame } from "./viewer/engine.js";
import { Notices } from "./viewer/notices.js";

/** @typedef {import("./sources.js").Source} Source */
/** @typedef {"model" | "light"} Slot */

const ofShot = ["autoplay", ...ofPicture, ...ofPose, ...ofCamera];
const builtInLights = ["studio", "none"];
// Enough to lay the element out before its style sheet has come.
const layout = `:host { display: block; position: relative; height: 400px; overflow: hidden }
  :host([hidden]) { display: none } canvas { position: absolute; inset: 0; width: 100%; height: 100% }`;

export class DioramaViewer extends HTMLElement {
  static observedAttributes = ["src", "env", "alt", "controls", ...ofShot, ...ofLoading];

  /** @type {import("./viewer/engine.js").Model | undefined} */ model;
  /** @type {import("./viewer/engine.js").Status | undefined} */ status;
  /** @type {Engine | undefined} */ #engine;
  /** @type {Promise<Engine> | undefined} */ #starting;
  /** What is on show, to load again on a new device. @type {{model?: Source, light?: Source}} */ #sources = {};
  /** @type {Map<Slot, AbortController>} */ #loads = new Map();
  /** The attributes that have changed since the last update. @type {Set<string>} */ #changed = new Set();
  #shadow = this.attachShadow({ mode: "open" });
  #canvas = document.createElement("canvas");
  #notices = new Notices();
  #watcher = new IntersectionObserver((entries) => (this.#isInView = Boolean(entries.at(-1)?.isIntersecting)));
  #isInView = true;
  #isLit = false;
  #hasControls = false;
  #awaitsPicture = false;
  #lostAt = -Infinity;
  #savers = 0;

  constructor() {
    super();
    const href = new URL("viewer/viewer.css", import.meta.url).href;
    this.#shadow.append(
      Object.assign(document.createElement("style"), { textContent: layout }),
      Object.assign(document.createElement("link"), { rel: "stylesheet", href }),
      this.#canvas,
      this.#notices.element,
    );
  }

  /** What draws, once it has started. */
  get graphics() {
    return this.#engine && { backend: this.#engine.backend, hasCompute: this.#engine.hasCompute };
  }

  // ---- Life in the page ----

  connectedCallback() {
    this.#watcher.observe(this);
    if (!this.#starting) this.#start();
  }

  disconnectedCallback() {
    this.#watcher.disconnect();
    queueMicrotask(() => this.isConnected || this.#stop()); // it may only be moving
  }

  /** @param {string} name @param {string | null} before @param {string | null} after */
  attributeChangedCallback(name, before, after) {
    if (before === after && name !== "time") return;
    if (!this.#changed.size) queueMicrotask(() => this.#update());
    this.#changed.add(name);
  }

  #start() {
    const canvas = Object.assign(document.createElement("canvas"), { role: "img" }); // one keeps its kind of context
    this.#canvas.replaceWith(canvas);
    this.#canvas = canvas;
    const starting = (this.#starting = Engine.start(canvas, this.getAttribute("backend") ?? "auto"));
    starting.then(
      (engine) => (this.#starting === starting ? this.#run(engine) : engine.call("stop")),
      (error) => this.#report(error),
    );
    this.#loadLight(this.#sources.light);
    this.#loadModel(this.#sources.model);
  }

  #stop() {
    for (const [slot, load] of this.#loads) {
      load.abort();
      delete this.#sources[slot];
    }
    this.#isLit = false;
    this.#engine?.call("stop");
    this.#engine = this.#starting = this.model = this.status = undefined;
  }

  /** @param {Engine} engine */
  async #run(engine) {
    this.#engine = engine;
    this.#label();
    for (; this.#engine === engine; await nextFrame()) {
      if (!this.#isLit && !this.#loads.has("light")) this.#attempt(() => this.#light(engine, "studio")); // `env` failed
      const draws = this.#isLit && (this.#isInView || this.#savers > 0);
      this.#attempt(() => (this.status = this.#engine?.tick(draws)));
      if (this.#awaitsPicture && this.status?.samples) {
        this.#awaitsPicture = false;
        if (!this.#loads.size) this.#notices.progress("");
        this.dispatchEvent(new Event("load"));
      }
      this.dispatchEvent(new Event("frame"));
    }
  }

  #label() {
    this.#canvas.ariaLabel = this.getAttribute("alt") ?? this.model?.name ?? "3D view";
  }

  // ---- Errors ----

  /** @param {() => unknown} action */
  #attempt(action) {
    try {
      action();
    } catch (error) {
      this.#report(error);
    }
  }

  /** A lost device is replaced, unless the last one was lost just before. @param {unknown} error */
  #report(error) {
    const isFatal = error instanceof DeviceLost || error instanceof WebAssembly.RuntimeError;
    if (isFatal) {
      const isAgain = performance.now() - this.#lostAt < 30_000;
      this.#lostAt = performance.now();
      if (!(error instanceof DeviceLost)) this.#engine = undefined;
      this.#stop();
      if (!isAgain && error instanceof DeviceLost) return this.#start();
    }
    const message = error instanceof Error ? error.message : String(error);
    this.#awaitsPicture = false;
    this.#notices.progress("");
    this.#notices.say(message);
    this.dispatchEvent(new ErrorEvent("error", { message }));
  }

  // ---- Attributes ----

  #update() {
    const changed = this.#changed;
    const hasAny = (/** @type {string[]} */ names) => names.some((name) => changed.has(name));
    this.#changed = new Set();
    this.#label();
    if (this.hasAttribute("controls") && !this.#hasControls) {
      this.#hasControls = true;
      import("./viewer/controls.js").then(({ Controls }) => this.#shadow.append(new Controls(this).element));
    }
    const engine = this.#engine;
    if (changed.has("env")) this.#loadLight();
    if (changed.has("src")) this.#loadModel();
    else if (hasAny(ofLoading) && this.model && !this.#loads.has("model")) this.#loadModel(this.#sources.model);
    const model = this.model;
    if (!engine || !model || !hasAny(ofShot)) return;
    try {
      engine.show(shotOf(this, model));
      if (hasAny(["animation", "time", "autoplay"])) this.#startPlayback(engine);
      if (hasAny(ofCamera)) engine.call("reset_camera");
    } catch (error) {
      // The attributes may already name parts of the next model, whose load reports what is really wrong.
      if (!this.#loads.has("model")) this.#report(error);
    }
  }

  /** @param {Engine} engine */
  #startPlayback(engine) {
    engine.call("play", !this.hasAttribute("time"), Number(this.getAttribute("time")));
  }

  // ---- Loading ----

  /**
   * A newer load into the same slot cancels this one. After a failure, what was on show stays.
   * @param {Slot} slot
   * @param {(signal: AbortSignal) => Source | undefined} findSource
   * @param {(engine: Engine, path?: string) => void} use
   */
  async #load(slot, findSource, use) {
    const load = new AbortController();
    this.#loads.get(slot)?.abort();
    this.#loads.set(slot, load);
    let text = "";
    const prepared = new Prepared((loaded, total) => {
      if (load.signal.aborted) return;
      this.#notices.progress(text, loaded, total);
      this.dispatchEvent(new ProgressEvent("progress", { loaded, total: total || 0, lengthComputable: total > 0 }));
    });
    try {
      await undefined; // an element's first attributes also ask for a load, which replaces this one
      if (load.signal.aborted) return;
      if (!this.#starting) return void delete this.#sources[slot];
      const source = findSource(load.signal);
      if (source) this.#notices.progress((text = `Loading ${nameOf(source.path)}`));
      const [engine] = await Promise.all([this.#starting.catch(() => undefined), source && prepared.add(source)]);
      if (!engine || load.signal.aborted) return;
      const withPath = (/** @type {string} */ path) => use(engine, path);
      if (!source) use(engine);
      else if (slot === "light") engine.withFiles(prepared, source, withPath);
      else await engine.load(prepared, source, maxTextureSizeOf(this), load.signal, withPath);
      if (!load.signal.aborted) this.#sources[slot] = source;
    } catch (error) {
      if (!load.signal.aborted) this.#report(error);
    } finally {
      prepared.pictures.close();
      if (this.#loads.get(slot) === load) this.#loads.delete(slot);
      if (!this.#loads.size) this.#notices.progress(this.#awaitsPicture ? "Preparing the picture" : "");
    }
  }

  /** @param {Source} [chosen] In place of the attribute's. */
  #loadLight(chosen) {
    const name = this.getAttribute("env") || "studio";
    return this.#load(
      "light",
      (signal) => chosen ?? (builtInLights.includes(name) ? undefined : fromAddress(name, { signal })),
      (engine, path) => this.#light(engine, path ?? name),
    );
  }

  /** @param {Engine} engine @param {string} name A path, or that of a built-in light. */
  #light(engine, name) {
    this.#isLit ||= builtInLights.includes(name);
    engine.call("light", name);
    this.#isLit = true;
  }

  /** @param {Source} [chosen] In place of the attribute's. */
  #loadModel(chosen) {
    const [address, root] = [this.getAttribute("src"), this.getAttribute("root")];
    return this.#load(
      "model",
      (signal) => chosen ?? (address ? fromAddress(address, { root, signal }) : undefined),
      (engine, path) => {
        if (!path) return;
        const model = (this.model = {
          name: nameOf(path),
          ...engine.open(path, (lists) => shotOf(this, lists)),
        });
        this.status = undefined;
        this.#awaitsPicture = true;
        this.#label();
        this.#notices.say(model.warnings.slice(0, 4).join("\n"), "warning");
        this.#startPlayback(engine);
        engine.call("reset_camera");
      },
    );
  }

  // ---- Methods ----

  /**
   * Opens the user's own files: a model with its buffers and pictures, a panorama, or both.
   * @param {Iterable<File> | Map<string, Blob>} files A map's keys are paths.
   */
  async open(files) {
    const chosen = files instanceof Map ? files : new Map([...files].map((file) => [file.name, file]));
    const paths = [...chosen.keys()].sort();
    const model = paths.find((path) => /\.(glb|gltf|vrm|obj|fbx|stl|ply|3mf|usd[acz]?|zip)$/i.test(path));
    const isPanorama = !model && paths.length === 1 ? /\.(hdr|pfm|exr|ktx2|png|jpe?g|webp)$/i : /\.hdr$/i;
    const panorama = paths.find((path) => isPanorama.test(path));
    if (!model && !panorama)
      return this.#report(
        "Choose a model (glTF, OBJ, FBX, STL, PLY, 3MF, USD or zip) with its files, or an .hdr panorama.",
      );
    this.#notices.say("");
    if (model) for (const name of ofOneModel) this.removeAttribute(name);
    await Promise.all([
      model && this.#loadModel(fromChosen(chosen, model)),
      panorama && this.#loadLight(fromChosen(chosen, panorama)),
    ]);
  }

  /** Plays the chosen animation from `time`, by default from where it is. @param {number} [time] */
  play(time = this.status?.time ?? 0) {
    if (this.model) this.#attempt(() => this.#engine?.call("play", true, time));
  }

  /** @param {number} [time] */
  pause(time = this.status?.time ?? 0) {
    if (this.model) this.#attempt(() => this.#engine?.call("play", false, time));
  }

  /** Fits the model into the view again. */
  frame() {
    if (this.model) this.#attempt(() => this.#engine?.call("frame"));
  }

  /** The picture as a PNG, once loading has ended and it is refined. A traced one is taken as it stands. */
  async toBlob() {
    this.#savers++;
    let wasPlaying = false;
    try {
      for (let isReady = false; !isReady;) {
        wasPlaying ||= Boolean(this.status?.playing);
        if (this.status?.playing) this.pause();
        await nextFrame();
        await nextFrame(); // one whole tick has seen every change
        if (this.#loads.size) continue;
        if (!this.#engine || !this.model) throw new Error("There is no picture to save.");
        isReady = Boolean(this.status?.isDone || (this.status?.renderer === "trace" && this.status.samples > 8));
      }
      if (!this.#engine || !this.status?.samples) throw new Error("There is no picture to save.");
      return await this.#engine.save();
    } finally {
      this.#savers--;
      if (wasPlaying) this.play();
    }
  }
}

if (!customElements.get("diorama-viewer")) customElements.define("diorama-viewer", DioramaViewer);
