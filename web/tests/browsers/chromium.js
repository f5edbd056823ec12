// Chromium, through Playwright.

import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";
import { serve } from "./server.js";

const findChromium = () =>
  process.env.CHROMIUM ??
  execFileSync("sh", ["-c", "command -v chromium || command -v google-chrome"]).toString().trim();

export async function startChromium(flags) {
  const site = await serve();
  const browser = await chromium.launch({ executablePath: findChromium(), args: flags });

  /** Gives an empty page in a fresh profile. A request to another server counts as a fault. */
  async function newProfile(scripts, options) {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({ permissions, ...options });
    context.setDefaultTimeout(120_000);
    const faults = [];
    context.on("weberror", (error) => faults.push(error.error().stack || error.error().message));
    context.on("console", (message) => /panicked/.test(message.text()) && faults.push(message.text()));
    await context.route(
      (url) => url.origin !== site.origin,
      (route) => {
        faults.push(`a request for ${route.request().url()}`);
        return route.abort();
      },
    );
    for (const script of scripts) await context.addInitScript(script);
    return { ...site, faults, page: await context.newPage(), close: () => context.close() };
  }

  return { newProfile, close: () => browser.close().then(site.close) };
}
