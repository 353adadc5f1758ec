// A place for one loaded file, the model or the panorama, which follows what is wanted there.
import { Prepared } from "../files.js";
import { EngineEnded } from "./engine.js";

/** @typedef {import("../sources.js").Source} Source */
/** @typedef {import("./engine.js").Engine} Engine */
/** @typedef {{source: Source, error: unknown, lacked: Map<string, unknown>}} Failure */

export class Cancelled extends Error {}

/** @template {{engine: Engine, destroy(): void}} T */
export class Slot {
  /** @type {Source | undefined} */ wanted;
  /** @type {{source: Source, value: T, lacked: Map<string, unknown>} | undefined} */ held;
  /** Why the wanted file is not held. @type {Failure | undefined} */ failure;
  /** @type {{source: Source, control: AbortController, prepared: Prepared, loaded: number, total: number} | undefined} */
  loading;
  /** What to hold after a failure. @type {Source | undefined} */ #fallback;
  /** The held file's bytes, for another engine, until `settle`. @type {Prepared | undefined} */ #kept;
  #owner;

  /**
   * @param {object} owner
   * @param {() => Promise<Engine>} owner.engine
   * @param {(engine: Engine, prepared: Prepared, source: Source) => Promise<T>} owner.make
   * @param {(isProgress: boolean) => void} owner.onChange
   */
  constructor(owner) {
    this.#owner = owner;
  }

  get #target() {
    return this.failure ? this.#fallback : this.wanted;
  }

  get isBusy() {
    return this.#target !== this.held?.source;
  }

  /** @param {Source | undefined} source @param {boolean} [keepsLast] If it fails. */
  want(source, keepsLast = true) {
    this.wanted = source;
    this.failure = undefined;
    if (!source || !keepsLast) this.#fallback = undefined;
    this.#abort();
    this.settle();
    if (!source) this.release();
    this.#owner.onChange(false);
  }

  cancel() {
    const { loading } = this;
    this.#abort();
    if (loading) this.#fail(loading.source, new Cancelled(), loading.prepared);
  }

  /** The held file has brought its engine down, and is not to be loaded again by itself. @param {unknown} error */
  blame(error) {
    if (this.held) this.#fail(this.held.source, error, new Prepared());
  }

  /** Starts whatever must be loaded. */
  sync() {
    if (this.held?.value.engine.ending) {
      if (this.held.source !== this.#target) this.settle();
      this.held = undefined;
    }
    if (!this.isBusy || this.loading) return;
    if (this.#target) this.#load(this.#target);
    else this.release();
  }

  /** The file has been drawn, so its bytes can go. */
  settle() {
    this.#kept?.pictures.close();
    this.#kept = undefined;
  }

  /** Gives up all memory. `sync` loads the file again. */
  release() {
    this.#abort();
    this.settle();
    this.held?.value.destroy();
    this.held = undefined;
  }

  #abort() {
    this.loading?.control.abort();
    this.loading = undefined;
  }

  /** @param {Source} source @param {unknown} error @param {Prepared} prepared */
  #fail(source, error, prepared) {
    if (source === this.#fallback) this.#fallback = undefined;
    this.failure ??= { source, error, lacked: prepared.failures };
    this.#owner.onChange(false);
  }

  /** @param {Source} source */
  async #load(source) {
    const control = new AbortController();
    const again = this.held ? undefined : this.#kept;
    if (again) this.#kept = undefined;
    const prepared =
      again ??
      new Prepared((loaded, total) => {
        if (this.loading?.prepared !== prepared) return;
        Object.assign(this.loading, { loaded, total });
        this.#owner.onChange(true);
      }, control.signal);
    this.loading = { source, control, prepared, loaded: 0, total: NaN };
    this.#owner.onChange(false);
    try {
      await Promise.all([this.#owner.engine(), again ?? prepared.add(source)]);
      const value = await this.#make(prepared, source, control.signal);
      if (control.signal.aborted) return (value.destroy(), prepared.pictures.close());
      this.loading = undefined;
      this.release();
      this.held = { source, value, lacked: prepared.failures };
      [this.#fallback, this.#kept] = [source, prepared];
      this.#owner.onChange(false);
    } catch (error) {
      prepared.pictures.close();
      if (control.signal.aborted) return;
      this.#abort();
      this.#fail(source, error, prepared);
    }
  }

  /** @param {Prepared} prepared @param {Source} source @param {AbortSignal} signal */
  async #make(prepared, source, signal) {
    for (;;) {
      const engine = await this.#owner.engine();
      signal.throwIfAborted();
      try {
        return await this.#owner.make(engine, prepared, source);
      } catch (error) {
        if (!(error instanceof EngineEnded)) throw error;
      }
    }
  }
}
