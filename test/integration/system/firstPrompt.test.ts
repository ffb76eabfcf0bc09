import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { promptSignalFor } from '../../../extension/system/shells/firstPrompt';
import { until } from '../../support/until';
import { test } from './scratch';

const QUESTION = 'printf "Update now? "; read answer\n';

test.for([
  ['bash', '.bashrc', {}],
  ['zsh', '.zshrc', {}],
  ['zsh', 'own/.zshrc', { ZDOTDIR: 'own' }],
  ['dash', '.shinit', { ENV: '$HOME/.shinit' }],
])('%s tells of its prompt only once %s has its answer', async ([shell, rc, own], { folder, start }) => {
  await mkdir(join(folder, 'own'));
  await writeFile(join(folder, rc), QUESTION);
  const signal = promptSignalFor(`/bin/${shell}`, {
    folder: join(folder, 'our files'),
    variable: (name) => own[name],
  });
  const seen = signal.seen(undefined, () => false);
  const child = await start(shell, ['-i'], { env: { ...own, ...signal.env }, detached: true });
  let output = '';
  child.stdout.on('data', (chunk) => (output += chunk));

  await until('the question', () => output.includes('Update now?'));
  expect(await readFile(signal.env.AI_WORKSPACE_PROMPT, 'utf8')).toBe('');
  child.stdin.write('no\n');
  expect(await seen).toBe(true);

  child.stdin.write('echo "[$answer|$ENV$ZDOTDIR|$AI_WORKSPACE_PROMPT$AI_WORKSPACE_BORROWED]"\n');
  await until('the variables', () => output.includes(']\n'));
  expect(output).toContain(`[no|${Object.values(own).join()}|]`);
});

test('the wait ends with its terminal, and leaves no file', async ({ folder }) => {
  const signal = promptSignalFor('sh', { folder, variable: () => undefined });
  expect(await signal.seen(undefined, () => true)).toBe(false);
  await expect(readFile(signal.env.AI_WORKSPACE_PROMPT)).rejects.toThrow('ENOENT');
});

test.for([
  [['cmd.exe'], '    EnableExtensions    REG_DWORD    0x1\r\n', true],
  [['cmd.exe'], '    AutoRun    REG_SZ    \r\n    DefaultColor    REG_DWORD    0x0\r\n', true],
  [['cmd.exe'], '    AutoRun    REG_EXPAND_SZ    login.bat\r\n', false],
  [['cmd.exe', '/k', 'init.bat'], '    EnableExtensions    REG_DWORD    0x1\r\n', false],
  [['cmd.exe'], undefined, false],
])('%j with %j in the registry is known to be at its prompt: %s', async ([line, listing, known]) => {
  const signal = promptSignalFor('C:\\Windows\\System32\\cmd.exe', {
    processes: { commandLine: async () => line },
    runQuery: async () => listing ?? Promise.reject(new Error('Access is denied')),
  });
  expect(await signal.seen(1, () => false)).toBe(known);
});
