import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { copyBuild, copyCommandLine } from '../../../extension/system/bundle/copy';
import { scratchFolder } from '../../support/builders';
import { PROJECT_ROOT } from '../../support/project';

const STARTER = join(PROJECT_ROOT, 'dist', 'cli.cjs');

/** The real starter, with chunks of the test's own. */
function setUp() {
  const home = scratchFolder();
  const [bundle, dataFolder] = [join(home, 'dist'), join(home, 'data')];
  const options = { env: { HOME: home, AI_WORKSPACE_HOME: dataFolder }, encoding: 'utf8' } as const;
  function build(chunks: Record<string, string>): void {
    rmSync(bundle, { recursive: true, force: true });
    mkdirSync(join(bundle, 'chunks'), { recursive: true });
    for (const name of ['cli.cjs', 'worker.cjs']) cpSync(STARTER, join(bundle, name));
    for (const [name, code] of Object.entries(chunks))
      writeFileSync(join(bundle, 'chunks', `${name}.cjs`), code);
  }
  const run = (program = join(bundle, 'cli.cjs')) =>
    execFileSync(process.execPath, [program], options).trim();

  /** Starts a program, which goes on once `meanwhile` is done. Returns what it then prints. */
  async function interrupt(program: string, meanwhile: () => unknown): Promise<string> {
    const child = spawn(process.execPath, [program], options);
    await once(child.stderr, 'data');
    await meanwhile();
    child.stdin.end();
    return text(child.stdout);
  }
  const cache = join(dataFolder, 'cache', 'code');
  const cached = () => readdirSync(cache).map((name) => join(cache, name));
  return { home, bundle, dataFolder, build, run, interrupt, cached };
}

const saying = (word: string) => ({ cli: `console.log('${word}')` });

/** When its input ends, it loads a chunk and starts a worker. */
const waiting = (word: string) => ({
  cli: `console.error('started');
    process.stdin.resume().on('end', () => {
      console.log('chunk', require('./late.cjs').word);
      new (require('node:worker_threads').Worker)(require('node:path').join(__dirname, 'worker.cjs'));
    });`,
  late: `exports.word = '${word}'`,
  worker: `console.log('worker', require('./late.cjs').word)`,
});

test('a running program and its worker keep their build when the folder is replaced', async () => {
  const { bundle, build, interrupt } = setUp();
  build(waiting('old'));
  expect(await interrupt(join(bundle, 'cli.cjs'), () => build(waiting('new')))).toBe(
    'chunk old\nworker old\n',
  );
});

test('compiled code is kept once there is a data folder, and then used as it is', () => {
  const { home, dataFolder, build, run, cached } = setUp();
  build(saying('one'));
  run();
  expect(readdirSync(home)).toEqual(['dist']);
  mkdirSync(dataFolder);
  run();
  const savedAt = statSync(cached()[0]).mtimeMs;
  expect([run(), statSync(cached()[0]).mtimeMs]).toEqual(['one', savedAt]);
});

test('code that is of another build, damaged or cannot be kept costs only time', () => {
  const { dataFolder, build, run, cached } = setUp();
  mkdirSync(dataFolder);
  build(saying('one'));
  run();
  // Of the same length, which is all that V8 compares.
  build(saying('two'));
  expect(run()).toBe('two');

  const [file] = cached();
  writeFileSync(file, readFileSync(file, 'latin1').replaceAll('two', 'bad'), 'latin1');
  expect(run()).toBe('two');

  rmSync(join(dataFolder, 'cache'), { recursive: true });
  writeFileSync(join(dataFolder, 'cache'), '');
  expect(run()).toBe('two');
});

test('code that nothing has used for weeks is deleted', () => {
  const { dataFolder, build, run, cached } = setUp();
  mkdirSync(dataFolder);
  build({ cli: `require('./gone.cjs')`, gone: '' });
  run();
  for (const file of cached()) utimesSync(file, 1000, 1000);
  build(saying('one'));
  run();
  expect(cached()).toEqual([expect.stringMatching(/cli\.bin$/)]);
});

test('a copy of the command line outlasts the next one, until it has been replaced for a week', async () => {
  const { bundle, dataFolder, build, run, interrupt } = setUp();
  const bin = join(dataFolder, 'bin');
  const builds = () => readdirSync(join(bin, 'builds'));
  const age = () => builds().forEach((name) => utimesSync(join(bin, 'builds', name), 1000, 1000));
  const install = (chunks: Record<string, string>) => (build(chunks), copyCommandLine(bundle, bin));

  await install(waiting('old'));
  age();
  expect(await interrupt(join(bin, 'cli.cjs'), () => install(saying('new')))).toBe('chunk old\nworker old\n');
  expect([run(join(bin, 'cli.cjs')), builds().length]).toEqual(['new', 2]);

  age();
  await install(saying('new'));
  expect([run(join(bin, 'cli.cjs')), builds().length]).toEqual(['new', 1]);
});

test('a copy of a build keeps bytes and programs as they are, and is its own copy', async () => {
  const { bundle, dataFolder, build } = setUp();
  const [bin, bytes] = [join(dataFolder, 'bin'), Buffer.from([0xff, 0, 0xc3])];
  build(saying('one'));
  const modes = { 'pty.node': 0o644, 'run.sh': 0o755, 'spawn-helper': 0o644 };
  for (const [name, mode] of Object.entries(modes)) writeFileSync(join(bundle, name), bytes, { mode });

  const copy = await copyBuild(bundle, bin);
  expect(readFileSync(join(copy, 'pty.node'))).toEqual(bytes);
  expect(Object.keys(modes).map((name) => statSync(join(copy, name)).mode & 0o777)).toEqual([
    0o600, 0o700, 0o700,
  ]);
  expect([await copyBuild(bundle, bin), await copyBuild(copy, bin)]).toEqual([copy, copy]);
  expect(readdirSync(bin)).toEqual(['builds']);
});
