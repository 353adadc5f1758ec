// The script of each example's page. The address's query is the command line: ?variant=shapes&backend=gl.
import { run } from "../diorama.js";

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const query = new URLSearchParams(location.search);

/** @param {string} line */
const showError = (line) => document.querySelector("output")?.append(`${line}\n`);

try {
  const { backend, exited } = await run(canvas.dataset.program ?? "", {
    canvas,
    backend: /** @type {"auto"} */ (query.get("backend") ?? "auto"),
    arguments: ["variant", "frames"].flatMap((flag) => query.getAll(flag).flatMap((value) => [`--${flag}`, value])),
    printErr: showError,
  });
  document.querySelector("span")?.append(backend === "gl" ? "on WebGL2" : "on WebGPU");
  if (backend === "gl" && canvas.dataset.needs) showError("This example needs WebGPU, and is running on WebGL2.");
  canvas.focus();
  document.body.dataset.status = String(await exited);
} catch (error) {
  showError(error instanceof Error ? error.message : String(error));
  document.body.dataset.status = "failed";
}
