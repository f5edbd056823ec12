// What a site that has used LifeViewer loads in its place. It is a plain script, as that one is, and not a module.

{
  const address = new URL("lifeviewer.js", (document.currentScript as HTMLScriptElement).src).href;
  const loading = import(address) as Promise<typeof import("./lifeviewer.js")>;
  const whenLoaded = (name: "updateViewer" | "updateMe") => (element: Element) => {
    void loading.then((markup) => {
      markup[name](element);
    });
    return false;
  };
  Object.assign(window, { updateViewer: whenLoaded("updateViewer"), updateMe: whenLoaded("updateMe") });
}
