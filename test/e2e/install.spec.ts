import { readdir, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { listFiles, PackageManager } from '@vscode/vsce';
import { commandLineFor } from '../../extension/system/shells';
import { expect, test } from '../support/fixtures';
import type { Machine } from '../support/machine/machine';
import { PRODUCT_VSIX, PROJECT_ROOT } from '../support/project';
import { codeServer } from '../support/setup/codeServer';
import { run } from '../support/setup/programs';

/** With the developer's own settings, as a build needs their registry. */
const npm = (cwd: string, ...args: string[]) => run('npm', args, { cwd });

/** Installs into a scratch prefix, and from there into code-server. Returns the package's folder. */
async function expectToInstall(machine: Machine, source: string): Promise<string> {
  const prefix = path.join(machine.root, 'npm prefix');
  await npm(machine.home, 'install', '--global', `--prefix=${prefix}`, '--no-audit', source);
  const installed = path.join(prefix, 'lib', 'node_modules', 'ai-workspace');
  expect(await readdir(installed)).not.toContain('node_modules');

  const { program, args } = await codeServer();
  const line = commandLineFor('posix', { executable: program, args, env: {} });
  await writeFile(path.join(machine.bin, 'code-server'), `#!/bin/sh\n${line} "$@"\n`, { mode: 0o755 });
  await machine.run(path.join(prefix, 'bin', 'ai-workspace'), ['install', '--editor=code-server']);
  expect(await machine.run('code-server', ['--list-extensions'])).toContain('ai-workspace.ai-workspace');
  return installed;
}

async function pack(machine: Machine, folder: string, ...flags: string[]): Promise<string> {
  const name = await npm(folder, 'pack', '--silent', `--pack-destination=${machine.root}`, ...flags);
  return path.join(machine.root, name.trim());
}

test('the vsix is within 4 MB, and the next one will not hold it', async () => {
  const files = await listFiles({ cwd: PROJECT_ROOT, packageManager: PackageManager.None });
  expect(files.filter((file) => file.endsWith('.vsix'))).toEqual([]);
  expect((await stat(PRODUCT_VSIX)).size).toBeLessThanOrEqual(4_000_000);
});

test('the tarball of this build installs the extension', async ({ machine }) => {
  await expectToInstall(machine, await pack(machine, PROJECT_ROOT, '--ignore-scripts'));
});

test.describe('the last commit builds and installs', { tag: '@extended' }, () => {
  test.describe.configure({ timeout: 600_000 });

  test('from npm pack in a fresh clone', async ({ machine }) => {
    const clone = path.join(machine.root, 'clone');
    await run('git', ['clone', PROJECT_ROOT, clone]);
    await expectToInstall(machine, await pack(machine, clone));
  });

  test('from a git URL, with a plugin that Claude takes', async ({ machine }) => {
    const installed = await expectToInstall(machine, `git+${pathToFileURL(PROJECT_ROOT).href}`);
    await machine.run('claude', ['plugin', 'marketplace', 'add', path.join(installed, 'dist', 'plugin')]);
    await machine.run('claude', ['plugin', 'install', 'ai-workspace@ai-workspace']);
    expect(await machine.run('claude', ['mcp', 'list'])).toMatch(/ai-workspace.*Connected/);
  });
});
