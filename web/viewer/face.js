// What the element shows of itself: the surface that takes the focus, the poster, hotspots, notices and controls.
import { importControls } from "../parts.js";
import { nameOf } from "../sources.js";
import style from "./element.css";
import { Hotspots } from "./hotspots.js";
import { find, Notices } from "./notices.js";

/** @typedef {import("./attributes.js").Settings} Settings */
/** @typedef {import("./explain.js").Problem} Problem */

const markup = `
  <div class="poster" part="poster"><slot name="poster"><img alt=""></slot></div>
  <div class="surface" part="picture" role="img" tabindex="0" aria-describedby="keys"></div>
  <p id="keys" part="keys"></p>
  <div class="slotted"><slot></slot></div>`;

const keysTo = {
  orbit: "Arrow keys turn · Shift and arrows move · + and − zoom",
  walk: "W, A, S and D walk · Q and E go down and up · Left and right arrows, or a drag, look round",
};

/** @type {CSSStyleSheet | undefined} */
let sheet;

export class Face {
  #shadow;
  #viewer;
  #hasControls = false;

  /** @param {import("../diorama-viewer.js").DioramaViewer} viewer @param {() => void} onChange */
  constructor(viewer, onChange) {
    if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(style);
    this.#viewer = viewer;
    this.#shadow = Object.assign(viewer.attachShadow({ mode: "open" }), {
      innerHTML: markup,
      adoptedStyleSheets: [sheet],
    });
    this.surface = find(this.#shadow, ".surface");
    this.hotspots = new Hotspots(viewer, onChange);
    this.notices = new Notices(viewer, onChange);
    this.surface.after(this.hotspots.element);
    this.#shadow.append(this.notices.element);
  }

  /** @param {Settings} settings @param {import("./presenter.js").Presenter} presenter @param {Problem[]} problems @param {boolean} isNear */
  show(settings, presenter, problems, isNear) {
    const { surface } = this;
    const isFixed = settings["disable-orbit"] && settings["disable-pan"] && settings["disable-zoom"];
    surface.ariaLabel = settings.alt ?? presenter.facts?.name ?? "3D view";
    surface.style.touchAction = isFixed || !presenter.facts ? "auto" : (settings["touch-action"] ?? "pan-y");
    find(this.#shadow, "#keys").textContent =
      isFixed || !presenter.facts ? "" : keysTo[settings.walk ? "walk" : "orbit"];
    this.#showPoster(settings.poster, presenter);
    this.#showProgress(settings, presenter, problems);
    const shown = problems.filter(({ isForVisitors }) => isForVisitors || settings.hasAllControls);
    this.notices.say(shown, settings.hasAllControls);
    const awaitsPicture =
      presenter.model.wanted && !presenter.isLoaded && !problems.some(({ isForVisitors }) => isForVisitors);
    if (settings.controls && isNear && !awaitsPicture && !this.#hasControls) this.#addControls();
  }

  /** @param {string | undefined} address @param {import("./presenter.js").Presenter} presenter */
  #showPoster(address, presenter) {
    const picture = /** @type {HTMLImageElement} */ (find(this.#shadow, ".poster img"));
    const hasPicture = presenter.status?.samples || this.surface.childElementCount > (presenter.model.held ? 1 : 0);
    find(this.#shadow, ".poster").hidden = Boolean(hasPicture);
    Object.assign(picture, { loading: "lazy", hidden: !address });
    if (address && picture.getAttribute("src") !== address) picture.src = address;
  }

  /** @param {Settings} settings @param {import("./presenter.js").Presenter} presenter @param {Problem[]} problems */
  #showProgress(settings, { model, light, isLoaded }, problems) {
    const loading = model.loading ?? light.loading;
    const name = loading && settings.hasAllControls ? ` ${nameOf(loading.source.path)}` : "";
    const isPreparing = model.held && !isLoaded && !problems.some(({ isForVisitors }) => isForVisitors);
    const text = loading ? `Loading${name}` : isPreparing ? "Preparing the picture" : "";
    this.notices.progress(text, Boolean(loading), loading?.loaded, loading?.total);
  }

  async #addControls() {
    this.#hasControls = true;
    try {
      const { Controls } = await importControls();
      this.notices.element.before(new Controls(this.#viewer, this.#shadow).element);
    } catch (error) {
      reportError(error);
    }
  }
}
