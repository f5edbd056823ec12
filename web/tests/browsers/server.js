// The built site on a port of this machine.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import sirv from "sirv";

export const inTarget = (path) => fileURLToPath(new URL(`../../../target/${path}`, import.meta.url));
const SITE = process.env.SITE ?? inTarget("web");

/**
 * Starts a server. The site is in a subfolder, as it is on GitHub Pages. `pages` takes more HTML, by its path.
 * Each page first runs `script`, if there is one, and may add to `faults` by posting to /fault.
 */
export async function serve(script) {
  const checks = sirv(fileURLToPath(new URL("..", import.meta.url)), { dev: true });
  const files = sirv(SITE, { dev: true });
  const pages = new Map([["/site/", readFileSync(`${SITE}/index.html`, "utf8")]]);
  const faults = [];
  const server = createServer((request, response) => {
    const [path] = request.url.split("?");
    if (path === "/fault")
      return request.on("data", (text) => faults.push(String(text))).on("end", () => response.end());
    if (pages.has(path)) {
      const html = pages
        .get(path)
        .replace(/<!doctype html>/, (start) => (script ? `${start}<script>${script}</script>` : start));
      return response.setHeader("content-type", "text/html; charset=utf-8").end(html);
    }
    request.url = request.url.replace(/^\/site/, "");
    files(request, response, () => checks(request, response));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  return { pages, faults, close, origin: `http://127.0.0.1:${server.address().port}` };
}
