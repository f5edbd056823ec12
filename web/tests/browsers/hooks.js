/** Runs first in each page under WebDriver, which neither reports errors nor reaches the browser's own dialogs. */
export function prepareForWebDriver() {
  const report = (fault) => navigator.sendBeacon("/fault", String(fault));
  addEventListener("error", ({ message }) => report(message));
  addEventListener("unhandledrejection", ({ reason }) => report(reason));
  const logError = console.error;
  console.error = (...parts) => (/panicked/.test(parts[0]) ? report(parts[0]) : logError(...parts));

  const hooks = (window.hooks = { downloads: [], fileInput: undefined });
  hooks.pick = (name, text) => {
    const data = new DataTransfer();
    data.items.add(new File([text], name));
    Object.assign(hooks.fileInput, { files: data.files }).dispatchEvent(new Event("change"));
  };
  HTMLInputElement.prototype.click = function () {
    hooks.fileInput = this;
  };
  HTMLAnchorElement.prototype.click = async function () {
    if (!this.download) return HTMLElement.prototype.click.call(this);
    hooks.downloads.push({ name: this.download, text: await (await fetch(this.href)).text() });
  };

  // Writing is real, but reading would ask the person.
  const writeText = navigator.clipboard.writeText.bind(navigator.clipboard);
  navigator.clipboard.writeText = (text) => writeText(text).then(() => (hooks.copied = text));
  navigator.clipboard.readText = async () => hooks.copied;
}
