import type { DioramaViewer } from "diorama-viewer/react";
import "diorama-viewer/react";
import { StrictMode, useRef, useState } from "react";
import { createRoot } from "react-dom/client";

function Product() {
  const viewer = useRef<DioramaViewer>(null);
  const [variants, setVariants] = useState<string[]>([]);
  const [chosen, setChosen] = useState({ src: "/made/square.gltf", variant: "" });
  return (
    <>
      <diorama-viewer
        ref={viewer}
        {...chosen}
        camera-orbit="0deg 90deg"
        frame="all"
        autoRotate={false}
        samples={1}
        ao="off"
        style={{ width: 160, height: 80 }}
        onload={() => setVariants(viewer.current?.availableVariants ?? [])}
      />
      {variants.map((variant) => (
        <button key={variant} onClick={() => setChosen({ ...chosen, variant })}>
          {variant}
        </button>
      ))}
      <button onClick={() => setChosen({ src: "/formats/kiosk.ply", variant: "" })}>kiosk</button>
    </>
  );
}

createRoot(document.querySelector("main")!).render(
  <StrictMode>
    <Product />
  </StrictMode>,
);
