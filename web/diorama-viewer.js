// <diorama-viewer src="chair.glb">: a model on any page. docs/viewer.md lists its attributes, methods and events.
//
// This file takes in what the page says, and viewer/presenter.js makes the picture follow.
import { fromAddress, nameOf } from "./sources.js";
import { attributeNames, indexIn, ofOneModel, readSettings } from "./viewer/attributes.js";
import { sortOut } from "./viewer/choosing.js";
import { EngineEnded } from "./viewer/engine.js";
import { engineEvents, forgetLosses } from "./viewer/engines.js";
import { Face } from "./viewer/face.js";
import { setResting, wake } from "./viewer/frames.js";
import { Gestures } from "./viewer/gestures.js";
import { Presenter } from "./viewer/presenter.js";
import { reflectAttributes, takeEarlyProperties } from "./viewer/properties.js";

/** @typedef {import("./sources.js").Source} Source */
/** @typedef {import("./viewer/explain.js").Problem} Problem */

const builtInLights = ["studio", "none", "neutral"];
/** Setting one of these counts even with the value that it had: it seeks, goes back, or tries again. */
const repeatable = /^(time|camera-orbit|camera-target|src|env|environment-image)$/;

/** A malformed address fails as it is read, like any other. @param {string} address @param {string} [root] @returns {Source} */
function sourceAt(address, root) {
  try {
    return fromAddress(address, root);
  } catch (error) {
    return { path: address, root: "", address, read: () => Promise.reject(error) };
  }
}

/** As model-viewer gives a point. @param {number} x @param {number} y @param {number} z @param {string} unit */
const vector = (x, y, z, unit = "m") => ({ x, y, z, toString: () => [x, y, z].map((each) => each + unit).join(" ") });

// A server that renders a page may import this too.
const Base = globalThis.HTMLElement ?? class {};

export class DioramaViewer extends Base {
  static observedAttributes = attributeNames;

  #settings = readSettings(this);
  #face = new Face(this, () => this.#refresh());
  #gestures = new Gestures(this.#face.surface, this, () => wake(this.#client));
  #presenter = new Presenter({
    surface: this.#face.surface,
    settings: () => this.#settings,
    onChange: (isProgress) => (isProgress ? this.#reportProgress() : this.#refresh()),
    onModel: (source) => this.#welcome(source),
    emit: (type, detail) => this.dispatchEvent(new CustomEvent(type, { detail })),
  });
  /** @type {import("./viewer/frames.js").Client} */
  #client = { tick: (seconds) => this.#tick(seconds), release: () => this.#release() };
  #watchers = [
    new IntersectionObserver(
      (entries) => ((this.#isInView = Boolean(entries.at(-1)?.isIntersecting)), this.#refresh()),
    ),
    new ResizeObserver(() => wake(this.#client)),
  ];
  #wake = () => wake(this.#client);
  /** The attributes that have been set since they were last read. @type {Set<string>} */ #changed = new Set();
  /** What the attributes last asked for, unless a visitor's file has replaced it. */ #asked = { model: "", light: "" };
  /** The visitor's file whose model has yet to replace the last. @type {unknown} */ #chosen;
  /** @type {Problem | undefined} */ #refusedFiles;
  /** The problems that events have told of. @type {Map<string, string>} */ #reported = new Map();
  /** @type {Source | undefined} */ #shownSource;
  #isInView = false;
  /** Calls that need the model, wherever the element is; that need it to hold still; and that are sorting files. */
  #needs = { model: 0, stillness: 0, opening: 0 };

  // ---- Life in the page ----

  connectedCallback() {
    takeEarlyProperties(this);
    for (const watcher of this.#watchers) watcher.observe(this);
    engineEvents.addEventListener("end", this.#wake);
    this.#face.hotspots.gather();
    this.#readAttributes();
    this.#refresh();
  }

  disconnectedCallback() {
    for (const watcher of this.#watchers) watcher.disconnect();
    engineEvents.removeEventListener("end", this.#wake);
    this.#isInView = false;
    queueMicrotask(() => this.isConnected || this.#release()); // it may only be moving
  }

  /** @param {string} name @param {string | null} before @param {string | null} after */
  attributeChangedCallback(name, before, after) {
    if (before === after && !repeatable.test(name)) return;
    if (!this.#changed.size) queueMicrotask(() => this.#readAttributes());
    this.#changed.add(name);
  }

  get #isActive() {
    const { model } = this.#presenter;
    const isEager = this.#settings.loading === "eager" && Boolean(model.wanted) && !model.failure && !this.#isLoaded;
    return this.isConnected && (this.#isInView || this.#needs.model > 0 || isEager);
  }

  #release() {
    this.#presenter.release();
    this.#face.hotspots.place(undefined);
    this.#refresh();
  }

  /** @param {number} seconds */
  #tick(seconds) {
    if (!this.#isActive) return false;
    const { hotspots } = this.#face;
    this.#presenter.holdsStill = this.#needs.stillness > 0;
    const { hasDrawn, goesOn } = this.#presenter.tick(this.#gestures.take(), seconds);
    hotspots.isChanged ||= Boolean(hasDrawn);
    const canCast = this.status?.samples && this.#presenter.engine?.isComplete;
    if (hotspots.isChanged && canCast) this.#withView((view) => hotspots.place(view));
    this.dispatchEvent(new Event("frame"));
    return goesOn;
  }

  /** Shows how things are, tells of new problems, and has the picture looked at. */
  #refresh() {
    const { model, light, problems, facts } = this.#presenter;
    if (this.#refusedFiles) problems.set("files", this.#refusedFiles);
    this.#gestures.isEnabled = Boolean(facts);
    this.#face.show(this.#settings, this.#presenter, [...problems.values()], this.#isActive);
    if (!facts) this.#face.hotspots.place(undefined);
    setResting(this.#client, !this.#isActive && Boolean(model.held ?? model.loading ?? light.held ?? light.loading));
    if (this.#isActive) wake(this.#client);
    if (this.#isActive && this.#settings.hasAllControls && !this.graphics) this.#presenter.start().catch(() => {}); // for the first file
    const known = this.#reported;
    const errors = [...problems].filter(([, { isWarning }]) => !isWarning);
    this.#reported = new Map(errors.map(([cause, { message, detail }]) => [cause, [message, detail].join(" ").trim()]));
    for (const [cause, message] of this.#reported) {
      if (known.get(cause) !== message)
        this.dispatchEvent(Object.assign(new ErrorEvent("error", { message }), { detail: { cause } }));
    }
  }

  #reportProgress() {
    const { model, light } = this.#presenter;
    const loads = [model.loading, light.loading].filter((each) => each !== undefined);
    const [loaded, total] = /** @type {const} */ (["loaded", "total"]).map((key) =>
      loads.reduce((sum, load) => sum + load[key], 0),
    );
    const event = new ProgressEvent("progress", { loaded, total: total || 0, lengthComputable: total > 0 });
    this.#refresh();
    this.dispatchEvent(Object.assign(event, { detail: { totalProgress: loaded / total || 0 } }));
  }

  // ---- Attributes ----

  #readAttributes() {
    const [changed, last, presenter] = [this.#changed, this.#settings, this.#presenter];
    if (!changed.size) return;
    this.#changed = new Set();
    const settings = (this.#settings = this.#gestures.settings = readSettings(this));
    const placing = (/** @type {typeof settings} */ { cameraFields, camera, walk }) =>
      JSON.stringify([cameraFields, camera, walk]);
    presenter.camera.take(settings);
    presenter.playback.take(settings, changed.has("time"));
    if (placing(settings) !== placing(last)) presenter.sendCameraHome(true);
    else if (changed.has("camera-orbit") || changed.has("camera-target")) presenter.sendCameraHome(false);
    if (settings.backend !== last.backend) (presenter.release(), this.#tryAgain());
    if (changed.has("env") || changed.has("environment-image")) this.#askForLight(settings.env ?? "studio");
    if (changed.has("src") || (changed.has("root") && this.#asked.model))
      this.#askForModel(settings.src, settings.root);
    const { wanted } = presenter.model;
    if (settings["max-texture-size"] !== last["max-texture-size"] && wanted) presenter.model.want({ ...wanted });
    this.#refresh();
  }

  /** @param {string} name */
  #askForLight(name) {
    const { light } = this.#presenter;
    if (name === this.#asked.light && !light.failure) return;
    this.#asked.light = name;
    light.want(builtInLights.includes(name) ? undefined : sourceAt(name), false);
  }

  /** @param {string | undefined} address @param {string | undefined} root */
  #askForModel(address, root) {
    const asked = address ? JSON.stringify([address, root]) : "";
    if (asked && asked === this.#asked.model && !this.#presenter.model.failure) return;
    this.#asked.model = asked;
    if (!address) this.#presenter.clear();
    this.#want(address ? sourceAt(address, root) : undefined);
  }

  /** @param {Source | undefined} source */
  #want(source) {
    this.#refusedFiles = undefined;
    forgetLosses();
    this.#presenter.playback.expectModel();
    this.#presenter.model.want(source);
  }

  /** A model is about to be shown for the first time. @param {Source} source */
  #welcome(source) {
    this.#shownSource = source;
    if (source.read !== this.#chosen) return;
    for (const name of ofOneModel) this.removeAttribute(name);
    this.#readAttributes();
  }

  #tryAgain() {
    const { model, light } = this.#presenter;
    for (const slot of [model, light]) if (slot.failure) slot.want(slot.wanted);
  }

  // ---- The state ----

  /**
   * Calls `use` with the view, once that knows of every change. Gives null if there is none just now.
   * @template T
   * @param {(view: import("./viewer/view.js").View) => T} use
   */
  #withView(use) {
    this.#readAttributes();
    try {
      if (this.#presenter.view) this.#presenter.sync();
      return this.#presenter.view ? use(this.#presenter.view) : null;
    } catch (error) {
      if (error instanceof EngineEnded) return null;
      throw error;
    }
  }

  /** The same, for what is not in the engine's first part. @template T @param {(view: import("./viewer/view.js").View) => T} use */
  #withAllCode(use) {
    this.#presenter.view?.engine.completeNow();
    return this.#withView(use);
  }

  /** Keeps the viewer at work until `isDone`. @param {() => unknown} isDone */
  async #until(isDone) {
    this.#needs.model++;
    try {
      do {
        this.#refresh();
        await new Promise(requestAnimationFrame);
        await new Promise(requestAnimationFrame); // one whole tick has seen every change
      } while (this.isConnected && !isDone());
    } finally {
      this.#needs.model--;
      this.#refresh();
    }
  }

  get model() {
    return this.#presenter.facts;
  }

  get status() {
    return this.#presenter.status;
  }

  get graphics() {
    const { engine } = this.#presenter;
    return engine && { backend: engine.graphics.backend, hasCompute: engine.hasCompute };
  }

  get loaded() {
    this.#readAttributes();
    return this.#isLoaded;
  }

  get #isLoaded() {
    return this.#presenter.isLoaded && this.#presenter.model.wanted?.read === this.#shownSource?.read;
  }

  /** What is wrong now, by its cause: an attribute's name, "files" or "drawing". */
  get errors() {
    this.#readAttributes();
    return Object.fromEntries(this.#reported);
  }

  /** The name of the file that lights the model, if one does. */
  get panorama() {
    const source = this.#presenter.light.held?.source;
    return source && { name: nameOf(source.path), isChosen: !source.address };
  }

  get availableVariants() {
    return this.model?.variants ?? [];
  }

  get availableAnimations() {
    return this.model?.animations ?? [];
  }

  getNodes() {
    return this.#withAllCode((view) => view.nodes);
  }

  /** @param {FocusOptions} [options] */
  focus(options) {
    this.#face.surface.focus(options);
  }

  // ---- Loading ----

  /**
   * Opens the user's own files: a model with its buffers and pictures, those that the model lacks, or a panorama.
   * @param {Iterable<File> | Map<string, Blob>} files A map's keys are paths.
   */
  async open(files) {
    const presenter = this.#presenter;
    const chosen = files instanceof Map ? files : new Map([...files].map((file) => [file.name, file]));
    this.#readAttributes();
    this.#needs.opening++;
    const { model, isNew, panorama, refusal } = await sortOut(chosen, [presenter.model.failure, presenter.model.held]);
    this.#needs.opening--;
    this.#refusedFiles = refusal ? { message: refusal, isForVisitors: true } : undefined;
    if (panorama) ((this.#asked.light = ""), presenter.light.want(panorama));
    if (model) (([this.#asked.model, this.#chosen] = ["", isNew && model.read]), this.#want(model));
    await this.#until(() => !presenter.isBusy);
  }

  /** Stops all downloads. What is on show stays. */
  cancel() {
    this.#presenter.model.cancel();
    this.#presenter.light.cancel();
  }

  /** Tries again whatever has failed or been cancelled. */
  retry() {
    forgetLosses();
    this.#tryAgain();
    this.#presenter.retry();
    this.#refresh();
  }

  /** The picture as a PNG, once loading has ended and it is refined. A traced one is taken as it stands. */
  async toBlob() {
    this.#readAttributes();
    const presenter = this.#presenter;
    const isFinished = (/** @type {NonNullable<Presenter["status"]>} */ { isDone, renderer, samples }) =>
      isDone || (renderer === "trace" && samples > 8);
    const hasFailed = () => !presenter.model.held || "drawing" in this.errors;
    const isReady = () => presenter.view && presenter.status && isFinished(presenter.status);
    this.#needs.stillness++;
    try {
      for (;;) {
        await this.#until(() => !this.#needs.opening && !presenter.isBusy && (hasFailed() || isReady()));
        const { view } = presenter;
        if (!view || !this.isConnected || hasFailed()) throw new Error("There is no picture to save.");
        const saving = presenter.isDraft ? view.engine.complete() : view.save();
        const blob = await saving.catch((error) => (error instanceof EngineEnded ? undefined : Promise.reject(error)));
        if (blob) return blob;
      }
    } finally {
      this.#needs.stillness--;
      this.#refresh();
    }
  }

  // ---- Animation ----

  /** @param {boolean} plays @param {unknown} time */
  #setPlayback(plays, time) {
    const wasPaused = this.paused;
    this.#presenter.playback.set(plays, time === undefined || typeof time === "object" ? undefined : Number(time));
    this.#refresh();
    if (wasPaused === plays) this.dispatchEvent(new Event(plays ? "play" : "pause"));
  }

  /** Plays the chosen animation, or else the first, by default from where it is. @param {number} [time] */
  play(time) {
    this.#setPlayback(true, time);
  }

  /** @param {number} [time] */
  pause(time) {
    this.#setPlayback(false, time);
  }

  get paused() {
    this.#readAttributes();
    return !this.#presenter.playback.isPlaying;
  }

  get currentTime() {
    this.#readAttributes();
    return this.#presenter.playback.time;
  }

  set currentTime(time) {
    this.#setPlayback(!this.paused, time);
  }

  get duration() {
    return this.#withView((view) => view.subject.duration) ?? 0;
  }

  // ---- The camera ----

  /** Fits the model into the view again. */
  frame() {
    const { camera, shot } = this.#presenter;
    this.#withView((view) => camera.frame(view, "eye" in shot || Number(shot.camera) >= 0));
    this.#refresh();
  }

  jumpCameraToGoal() {
    this.#withView((view) => this.#presenter.jumpCamera(view));
    this.#refresh();
  }

  get #orbit() {
    return this.#withView((view) => this.#presenter.camera.orbitIn(view)) ?? this.#presenter.camera.now;
  }

  getCameraOrbit() {
    const { azimuth: theta = 0, elevation = 0, distance: radius = 0 } = this.#orbit ?? {};
    const phi = Math.PI / 2 - elevation;
    return { theta, phi, radius, toString: () => `${theta}rad ${phi}rad ${radius}m` };
  }

  getCameraTarget() {
    const { x = 0, y = 0, z = 0 } = this.#orbit ?? {};
    return vector(x, y, z);
  }

  getFieldOfView() {
    return this.#orbit?.fov ?? 45;
  }

  // ---- Surfaces and materials ----

  /** @param {number} clientX @param {number} clientY */
  #pick(clientX, clientY) {
    const { left, top, width, height } = this.#face.surface.getBoundingClientRect();
    const [x, y] = [(clientX - left) / width, (clientY - top) / height];
    const results = x >= 0 && x <= 1 && y >= 0 && y <= 1 ? this.#withAllCode((view) => view.call("pick", x, y)) : null;
    return results?.[0] ? results.slice(1) : null;
  }

  /** The model's surface under a pixel, which is given as a pointer event has it. @param {number} clientX @param {number} clientY */
  positionAndNormalFromPoint(clientX, clientY) {
    const hit = this.#pick(clientX, clientY);
    return hit && { position: vector(hit[0], hit[1], hit[2]), normal: vector(hit[3], hit[4], hit[5]) };
  }

  /** @param {number} clientX @param {number} clientY */
  materialFromPoint(clientX, clientY) {
    const index = this.#pick(clientX, clientY)?.[6] ?? -1;
    return index < 0 ? null : this.getMaterial(index);
  }

  /** @param {string | number} which */
  #indexOfMaterial(which) {
    const names = this.model?.materialNames ?? [];
    const index = typeof which === "number" ? (which in names ? which : -1) : indexIn(which, names);
    if (index < 0) throw new RangeError(`The model has no material "${which}".`);
    return index;
  }

  /** @param {string | number} which A name or an index. */
  getMaterial(which) {
    const index = this.#indexOfMaterial(which);
    return this.#withAllCode((view) => ({ index, ...this.#presenter.materials.get(view, index) }));
  }

  /** Waits for a model that is still loading. @param {string | number} which @param {object | null} changes */
  async setMaterial(which, changes) {
    const presenter = this.#presenter;
    if (!this.loaded)
      await this.#until(
        () => !presenter.model.isBusy && (presenter.view || !presenter.model.held || "drawing" in this.errors),
      );
    try {
      await presenter.materials.set(() => presenter.view, this.#indexOfMaterial(which), changes);
    } finally {
      this.#refresh();
    }
  }
}

reflectAttributes(DioramaViewer.prototype);
if (globalThis.customElements && !customElements.get("diorama-viewer"))
  customElements.define("diorama-viewer", DioramaViewer);
