import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../support/builders';
import { PROJECT_ROOT } from '../../support/project';

/** The package in a folder with a space, and a PATH of editors that print their arguments. */
function installedPackage(editors: Record<string, string>) {
  const home = scratchFolder();
  const [bin, root] = [join(home, 'bin'), join(home, 'my packages')];
  const [program, vsix] = [join(root, 'dist', 'cli.cjs'), join(root, 'ai-workspace.vsix')];
  cpSync(join(PROJECT_ROOT, 'dist'), join(root, 'dist'), { recursive: true });
  writeFileSync(vsix, '');
  mkdirSync(bin);
  for (const [name, ending] of Object.entries(editors))
    writeFileSync(join(bin, name), `#!/bin/sh\nprintf '[%s]' ${name} "$@"\n${ending}\n`, { mode: 0o755 });
  const install = (...args: string[]) =>
    spawnSync(process.execPath, [program, 'install', ...args], {
      env: { PATH: bin, HOME: home },
      cwd: home,
      encoding: 'utf8',
    });
  return { bin, vsix, install };
}

test('uses the preferred editor alone, and names the others', () => {
  const { bin, vsix, install } = installedPackage({ cursor: '', code: '' });
  expect(install()).toMatchObject({
    status: 0,
    stderr: `[code][--install-extension][${vsix}][--force]`,
    stdout: expect.stringContaining(`--editor: ${join(bin, 'cursor')}`),
  });
});

test('takes an editor by name or by path, and keeps its output out of the JSON', () => {
  const { bin, vsix, install } = installedPackage({ code: 'exit 1', other: '' });
  const editor = join(bin, 'other');
  for (const named of ['other', editor])
    expect(JSON.parse(install('--editor', named, '--json').stdout)).toEqual({ editor, vsix });
});

test.each([
  { editors: {}, args: [], status: 1, says: 'Name yours with --editor' },
  { editors: { code: '' }, args: ['--editor', 'cursor'], status: 1, says: '"cursor" was not found' },
  { editors: { code: 'exit 3' }, args: [], status: 1, says: 'It ended with code 3.' },
  { editors: { code: 'kill $$' }, args: [], status: 1, says: 'It ended with SIGTERM.' },
  { editors: { code: '' }, args: ['--editor', ' '], status: 2, says: 'It is blank.' },
])('fails with: $says', ({ editors, args, status, says }) => {
  const result = installedPackage(editors).install(...args);
  expect(result).toMatchObject({ status, stdout: '', stderr: expect.stringContaining(says) });
});

test('gives the other package to an editor that refuses the first', () => {
  const { vsix, install } = installedPackage({ code: 'case "$2" in *older*) ;; *) exit 1 ;; esac' });
  const older = vsix.replace('.vsix', '-older-editors.vsix');
  writeFileSync(older, '');
  expect(JSON.parse(install('--json').stdout).vsix).toBe(older);
});

test('says so when this copy came without the extension', () => {
  const { vsix, install } = installedPackage({ code: '' });
  rmSync(vsix);
  expect(install()).toMatchObject({ status: 1, stderr: expect.stringContaining(`There is no ${vsix}`) });
});
