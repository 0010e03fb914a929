import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };
export const DESKTOP = { viewport: { width: 1280, height: 800 } };

function findChromium() {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const found = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!found) throw new Error("These tests need Chromium. Install it, or set CHROMIUM to its path.");
  return found;
}

export function launchBrowser() {
  return chromium.launch({ executablePath: findChromium(), args: FLAGS });
}

/**
 * A tab with storage of its own. Its test fails if it logs an error that `expected` does not match, as a breach of the
 * content security policy does, or if it throws, opens an alert or asks anything of another origin.
 */
export async function openTab(browser, url, { expected, ...options } = {}) {
  const context = await browser.newContext({ locale: "en-US", ...options });
  context.setDefaultTimeout(45_000);
  const page = await context.newPage();
  const faults = [];
  page.on("console", (line) => line.type() === "error" && !expected?.test(line.text()) && faults.push(line.text()));
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("dialog", (dialog) => faults.push(`alert: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (sent) => new URL(sent.url()).origin === new URL(url).origin || faults.push(sent.url()));
  // Before whatever the test started earlier is stopped, since these run in reverse.
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}

/** Presses Tab until `target` has the focus, which has to be drawn. */
export async function tabTo(target) {
  await target.waitFor();
  for (let presses = 0; presses < 40; presses++) {
    const outline = await target.evaluate(
      (one) => one === document.activeElement && getComputedStyle(one).outlineStyle,
    );
    if (outline) return expect(outline).toBe("solid");
    await target.page().keyboard.press("Tab");
  }
  throw new Error(`The keyboard does not reach ${target}`);
}
