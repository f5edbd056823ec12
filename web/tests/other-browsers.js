// Runs the checks of `in-page/checks.js` in Firefox and WebKit, whose stock builds Playwright cannot steer.
// `scripts/test-browsers` starts it, with the command of a browser as its arguments.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { nativeRuns, serve } from "./support.js";

const LONGEST_RUN = 600_000;
const PAGE = `<!doctype html><body><script type="module">
  const report = (line) => fetch("/report?" + encodeURIComponent(line));
  const { checks } = await import("./checks.js");
  for (const [name, check] of Object.entries(checks)) {
    await report(await check(${JSON.stringify(nativeRuns())}).then(() => "ok: " + name, (error) => "FAILED: " + name + ": " + error));
  }
  await report("done: " + navigator.userAgent);
</script>`;

const { server, origin, pages } = await serve();
pages.set("/site/in-page/", PAGE);
server.prependListener("request", (request) => {
  if (!request.url.startsWith("/report?")) return;
  const line = decodeURIComponent(request.url.slice("/report?".length));
  console.log(line);
  if (line.startsWith("FAILED")) process.exitCode = 1;
  if (line.startsWith("done")) server.emit("done");
});
const [program, ...flags] = process.argv.slice(2);
const browser = spawn(program, [...flags, `${origin}/site/in-page/`], { stdio: "ignore", detached: true });
try {
  await once(server, "done", { signal: AbortSignal.timeout(LONGEST_RUN) });
} finally {
  process.kill(-browser.pid);
  server.close().closeAllConnections();
}
