import { createHash } from 'node:crypto';
import { readFile, realpath, rm, stat, utimes } from 'node:fs/promises';
import { basename, dirname, join, sep } from 'node:path';
import { unlessMissing } from '../errors';
import {
  ensurePrivate,
  filesIn,
  isFile,
  listFolder,
  makePrivateFolder,
  readText,
  replaceFile,
} from '../files';
import { pinOf, PINS } from './pins';

const PROGRAM = 'cli.cjs';
const BUILDS = 'builds';
/** After another has taken its place. Far longer than any command runs. */
const KEPT_MS = 7 * 24 * 60 * 60 * 1000;
/** node-pty runs it on macOS. An installer may have dropped its mode. */
const EXECUTABLE = 'spawn-helper';

interface BuildFile {
  readonly name: string;
  readonly bytes: Buffer;
  readonly mode: number;
}

/** Copies the command line, and all that it starts, to `to`, where `cli.cjs` then runs it. */
export async function copyCommandLine(bundleFolder: string, to: string): Promise<void> {
  const build = await copyBuild(bundleFolder, to);
  await ensurePrivate(join(to, PROGRAM), starterOf(basename(build)));
}

/**
 * Returns the folder of the copy. Each build has its own, so a program that is running keeps its files when an
 * update or another editor brings a different one.
 */
export async function copyBuild(bundleFolder: string, binFolder: string): Promise<string> {
  const builds = join(binFolder, BUILDS);
  if ((await unlessMissing(realpath(builds))) === dirname(await realpath(bundleFolder))) {
    await markUsed(bundleFolder);
    return join(builds, basename(bundleFolder));
  }
  const files = await readBuild(bundleFolder);
  const hash = createHash('sha256');
  for (const { name, bytes } of files) hash.update(name).update(bytes);
  const build = hash.digest('hex').slice(0, 12);
  await prune(binFolder, build);
  await Promise.all(files.map((file) => ensureCopy(join(builds, build), file)));
  return join(builds, build);
}

/** All that the command line needs. */
export async function readBuild(bundleFolder: string): Promise<BuildFile[]> {
  const names = (await filesIn(bundleFolder)).filter(isNeeded).sort();
  if (!names.includes(PROGRAM)) throw new Error(`${join(bundleFolder, PROGRAM)} is missing.`);
  return Promise.all(names.map((name) => readBuildFile(bundleFolder, name)));
}

const isNeeded = (name: string): boolean =>
  !/^webview[\\/]|\.map$/.test(name) && !name.startsWith(PINS + sep);

const starterOf = (build: string): string => `require('./${BUILDS}/${build}/${PROGRAM}');\n`;

async function readBuildFile(folder: string, name: string): Promise<BuildFile> {
  const [bytes, { mode }] = await Promise.all([readFile(join(folder, name)), stat(join(folder, name))]);
  return { name, bytes, mode: mode & 0o100 || basename(name) === EXECUTABLE ? 0o700 : 0o600 };
}

async function ensureCopy(folder: string, { name, bytes, mode }: BuildFile): Promise<void> {
  const file = join(folder, name);
  if ((await unlessMissing(readFile(file)))?.equals(bytes)) return;
  await makePrivateFolder(dirname(file));
  await replaceFile(file, bytes, mode);
}

async function prune(binFolder: string, current: string): Promise<void> {
  const starter = await readText(join(binFolder, PROGRAM));
  for (const name of await listFolder(join(binFolder, BUILDS))) {
    const folder = join(binFolder, BUILDS, name);
    if (name === current || starter === starterOf(name)) await markUsed(folder);
    else if (await isSpent(folder)) await rm(folder, { recursive: true, force: true }).catch(() => undefined);
  }
}

const markUsed = (folder: string): Promise<void> => unlessMissing(utimes(folder, new Date(), new Date()));

async function isSpent(folder: string): Promise<boolean> {
  if (Date.now() - ((await unlessMissing(stat(folder)))?.mtimeMs ?? Infinity) <= KEPT_MS) return false;
  for (const name of await listFolder(join(folder, PINS)))
    if (await isFile(pinOf(folder, name))) return false;
  return true;
}
