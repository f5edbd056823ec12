// Firefox and WebKit, whose stock builds Playwright cannot steer. A `Page` has those of Playwright's calls that the tests
// make, and does them through WebDriver. `scripts/test-browsers` starts the driver, and says what to ask it for.

import { execFileSync } from "node:child_process";
import { setTimeout as pause } from "node:timers/promises";
import { Builder, Key } from "selenium-webdriver";
import { prepareForWebDriver } from "./hooks.js";
import { serve } from "./server.js";

const LONGEST_WAIT = 30_000;

/** JSON lacks these two kinds of value. Both functions also run in the page. */
const pack = (value) =>
  JSON.stringify([value], (_, it) =>
    typeof it === "bigint" ? { bigint: String(it) } : it instanceof RegExp ? { regExp: it.source } : it,
  );
const unpack = (text) =>
  JSON.parse(text, (_, it) => (it?.bigint ? BigInt(it.bigint) : it?.regExp ? RegExp(it.regExp) : it))[0] ?? undefined;

async function until(find, what = find) {
  for (const end = Date.now() + LONGEST_WAIT; Date.now() < end; await pause(50)) {
    const found = await find();
    if (found) return found;
  }
  throw new Error(`the wait for ${what} took too long`);
}

const keyNamed = (name) => (name.length === 1 ? name : Key[name.toUpperCase()]);

class Page {
  keyboard = {
    type: (text) => this.#act((actions) => actions.sendKeys(text)),
    press: (chord) => {
      const keys = chord.split("+").map(keyNamed);
      return this.#act((actions) => {
        keys.forEach((key) => actions.keyDown(key));
        keys.reverse().forEach((key) => actions.keyUp(key));
      });
    },
  };

  #pointer = { x: 0, y: 0 };

  mouse = {
    move: (x, y) => {
      this.#pointer = { x: Math.round(x), y: Math.round(y) };
      return this.#act((actions) => actions.move({ ...this.#pointer, duration: 0 }));
    },
    down: () => this.#act((actions) => actions.press()),
    up: () => this.#act((actions) => actions.release()),
    click: (x, y) => this.mouse.move(x, y).then(() => this.#act((actions) => actions.press().release())),
    wheel: (x, y) => this.#act((actions) => actions.scroll(this.#pointer.x, this.#pointer.y, x, y)),
  };

  constructor(profile, handle) {
    Object.assign(this, { profile, handle });
    profile.pages.add(this);
  }

  /** The driver has one current window, so the pages take turns. */
  #drive(command) {
    const { browser } = this.profile;
    const outcome = browser.lastCommand.then(async () => {
      if (browser.current !== this.handle) await browser.driver.switchTo().window((browser.current = this.handle));
      return command(browser.driver);
    });
    browser.lastCommand = outcome.catch(() => undefined);
    return outcome;
  }

  #act(add) {
    return this.#drive((driver) => {
      const actions = driver.actions();
      add(actions);
      return actions.perform();
    });
  }

  /** `eval` runs it among the page's own globals, and not in the driver's sandbox. */
  async evaluate(work, argument) {
    const source = `(async () => (${work})((${unpack})(${JSON.stringify(pack(argument))})))()
      .then((value) => ({ value }), (error) => ({ fault: String(error) })).then(${pack})`;
    const answer = await this.#drive((driver) => driver.executeScript("return window.eval(arguments[0])", source));
    // There is no answer if the page goes to another address meanwhile.
    const { value, fault } = answer ? unpack(answer) : {};
    if (fault) throw new Error(fault);
    return value;
  }

  waitForFunction = (find, argument) => until(() => this.evaluate(find, argument), find);
  waitForTimeout = pause;
  context = () => this.profile;
  title = () => this.#drive((driver) => driver.getTitle());
  url = () => this.#drive((driver) => driver.getCurrentUrl());
  goto = (address) => this.#drive((driver) => driver.get(address));
  reload = () => this.#drive((driver) => driver.navigate().refresh());
  goBack = () => this.#drive((driver) => driver.navigate().back());
  goForward = () => this.#drive((driver) => driver.navigate().forward());
  screenshot = async () => Buffer.from(await this.#drive((driver) => driver.takeScreenshot()), "base64");

  async setViewportSize({ width, height }) {
    await until(async () => {
      const [across, down] = await this.evaluate(() => [innerWidth, innerHeight]);
      if (across === width && down === height) return true;
      await this.#drive(async (driver) => {
        const outer = await driver.manage().window().getRect();
        await driver
          .manage()
          .window()
          .setRect({ width: outer.width + width - across, height: outer.height + height - down });
      });
    });
  }

  /** The clicks of WebKit's driver do not give a window the focus, without which it has no clipboard. */
  async focusByARealClick() {
    const name = await this.evaluate(() => (document.title = `test ${Math.random()}`));
    const click = "windowactivate --sync mousemove --window %1 200 200 click 1".split(" ");
    execFileSync("xdotool", ["search", "--sync", "--onlyvisible", "--name", name, ...click], {
      timeout: LONGEST_WAIT,
      stdio: "pipe",
    });
    await this.waitForFunction(() => document.hasFocus());
  }

  /** WebDriver has no events, so `hooks.js` keeps what the page has given to the browser's dialogs. */
  async waitForEvent(name) {
    if (name === "popup") {
      const isNew = (handle) => !this.profile.browser.known.has(handle);
      const handle = await until(async () => (await this.#drive((driver) => driver.getAllWindowHandles())).find(isNew));
      return this.profile.adopt(handle);
    }
    if (name === "download") {
      const { name, text } = await this.waitForFunction(() => window.hooks.downloads.shift());
      return { suggestedFilename: () => name, createReadStream: () => [Buffer.from(text)] };
    }
    await this.waitForFunction(() => Boolean(window.hooks.fileInput));
    return { setFiles: ({ name, buffer }) => this.evaluate((file) => window.hooks.pick(...file), [name, `${buffer}`]) };
  }

  close() {
    this.profile.pages.delete(this);
    return this.#drive((driver) => driver.close());
  }
}

export async function startByWebDriver(address, capabilities) {
  const driver = await new Builder().usingServer(address).withCapabilities(capabilities).build();
  await driver.manage().setTimeouts({ script: 20 * LONGEST_WAIT });
  // This window keeps the browser open, and the others are opened from it.
  const first = await driver.getWindowHandle();
  const browser = { driver, current: first, known: new Set([first]), lastCommand: Promise.resolve() };

  /** Each has a server of its own, since another port means other storage. */
  async function newProfile(scripts, { viewport }) {
    const site = await serve([prepareForWebDriver, ...scripts].map((script) => `(${script})();`).join(""));
    const profile = {
      browser,
      pages: new Set(),
      adopt(handle) {
        browser.known.add(handle);
        return new Page(profile, handle);
      },
      async newPage() {
        await browser.lastCommand;
        await driver.switchTo().window(first);
        await driver.switchTo().newWindow("window");
        const page = profile.adopt((browser.current = await driver.getWindowHandle()));
        await page.setViewportSize(viewport);
        await page.focusByARealClick();
        return page;
      },
    };
    const close = () => Promise.all([...profile.pages].map((page) => page.close())).finally(site.close);
    return { ...site, page: await profile.newPage(), close };
  }

  return { newProfile, close: () => driver.quit() };
}
