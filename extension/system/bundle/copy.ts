import { createHash } from 'node:crypto';
import { readFile, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessMissing } from '../errors';
import { ensurePrivate, filesIn, listFolder, readText } from '../files';

const PROGRAM = 'cli.cjs';
const BUILDS = 'builds';
/** After another has taken its place. Far longer than any command runs. */
const KEPT_MS = 7 * 24 * 60 * 60 * 1000;

/**
 * Copies the command line, and all that it starts, to `to`, where `cli.cjs` then runs it. Each build has a folder of
 * its own, so a command that is running keeps its files when an update or another editor brings a different one.
 */
export async function copyCommandLine(bundleFolder: string, to: string): Promise<void> {
  const files = new Map<string, string>();
  const hash = createHash('sha256');
  for (const name of (await filesIn(bundleFolder)).filter(isNeeded).sort()) {
    const text = await readFile(join(bundleFolder, name), 'utf8');
    files.set(name, text);
    hash.update(name).update(text);
  }
  if (!files.has(PROGRAM)) throw new Error(`${join(bundleFolder, PROGRAM)} is missing.`);
  const build = hash.digest('hex').slice(0, 12);
  const [builds, starter] = [join(to, BUILDS), join(to, PROGRAM)];
  const before = (await readText(starter)) ?? '';
  for (const name of await listFolder(builds)) {
    const folder = join(builds, name);
    if (name === build || before === starterOf(name))
      await unlessMissing(utimes(folder, new Date(), new Date()));
    else if (await isSpent(folder)) await rm(folder, { recursive: true, force: true }).catch(() => undefined);
  }
  for (const [name, text] of files) await ensurePrivate(join(builds, build, name), text);
  await ensurePrivate(starter, starterOf(build));
}

const isNeeded = (name: string): boolean => !/^webview[\\/]|\.map$/.test(name);

const starterOf = (build: string): string => `require('./${BUILDS}/${build}/${PROGRAM}');\n`;

async function isSpent(folder: string): Promise<boolean> {
  return Date.now() - ((await unlessMissing(stat(folder)))?.mtimeMs ?? Infinity) > KEPT_MS;
}
