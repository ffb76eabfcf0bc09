import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { chromium as playwrightChromium } from 'playwright';
import { findOnPath, run } from './programs';

/** The path of a Chromium: the one on PATH, else the build that Playwright downloads and caches itself. */
export async function chromium(): Promise<string> {
  return (await findOnPath('chromium', 'chromium-browser', 'google-chrome')) ?? (await fromPlaywright());
}

async function fromPlaywright(): Promise<string> {
  const executable = playwrightChromium.executablePath();
  const manifest = createRequire(import.meta.url).resolve('playwright/package.json');
  if (!existsSync(executable)) console.error("Installing Playwright's Chromium");
  // Always asked, because only Playwright knows whether its last download finished.
  await run(process.execPath, [path.join(manifest, '../cli.js'), 'install', 'chromium', '--no-shell']);
  return executable;
}
