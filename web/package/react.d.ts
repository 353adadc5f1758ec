// Importing "diorama-viewer/react" defines the element, and gives <diorama-viewer> its types in JSX.
import type { DetailedHTMLProps, HTMLAttributes } from "react";
import type { DioramaViewer, DioramaViewerAttributes, DioramaViewerEvents } from "./index.js";

export * from "./index.js";

type Dashed<Name extends string> = Name extends `${infer First}${infer Rest}`
  ? `${First extends Lowercase<First> ? First : `-${Lowercase<First>}`}${Dashed<Rest>}`
  : "";

type Props = Partial<DioramaViewerAttributes> & {
  [Name in keyof DioramaViewerAttributes as Dashed<Name>]?: DioramaViewerAttributes[Name];
} & {
  [Type in keyof DioramaViewerEvents as `on${Type}`]?: (event: DioramaViewerEvents[Type]) => void;
} & { frame?: "subject" | "all"; focus?: string | number };

declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      "diorama-viewer": DetailedHTMLProps<HTMLAttributes<DioramaViewer>, DioramaViewer> & Props;
    }
  }
}
