// The script of the viewer's page. The address's query gives the element's attributes: ?src=fox.glb&animation=Run.
import { DioramaViewer } from "./diorama-viewer.js";

const viewer = new DioramaViewer();
for (const name of ["controls", "autoplay"]) viewer.setAttribute(name, "");
viewer.setAttribute("touch-action", "none"); // there is nothing to scroll
for (const [name, value] of new URLSearchParams(location.search)) {
  if (DioramaViewer.observedAttributes.includes(name)) viewer.setAttribute(name, value);
}
viewer.addEventListener("load", () => (document.title = `${viewer.model?.name} · Diorama`));
document.querySelector("main")?.append(viewer);
