// The site's search runs in a worker, which a page that was opened as a file may not start. A hidden frame stands in.
if (location.protocol === "file:") {
  window.Worker = class extends EventTarget {
    #document;

    constructor(url) {
      super();
      const frame = Object.assign(document.createElement("iframe"), { hidden: true });
      frame.srcdoc = `<script src="${url}"></script>`;
      this.#document = new Promise((resolve) => (frame.onload = resolve)).then(() => {
        frame.contentWindow.postMessage = (data) => this.dispatchEvent(new MessageEvent("message", { data }));
        return frame.contentDocument;
      });
      document.body.append(frame);
    }

    async postMessage(data) {
      (await this.#document).defaultView.dispatchEvent(new MessageEvent("message", { data }));
    }
  };
}
