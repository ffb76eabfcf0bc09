import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { wordsAddedTo } from '../../../extension/launch/wrappers';
import { scratchFolder } from '../../support/builders';

const CASES = [
  ['a program', '', 'agent', []],
  ['a talkative rc file', 'printf hello', 'agent', []],
  ['an alias', "alias agent='agent --settings ~/a.json'", 'agent', ['--settings', '~/a.json']],
  ['an alias with a variable', "alias agent='agent $FLAGS'", 'agent', undefined],
  ['an alias for a script', 'alias agent=$HOME/wrapped/agent', 'agent', undefined],
  ['a function', 'agent() { command agent --settings a.json "$@"; }', 'agent', undefined],
  ['a script that only the shell finds', 'PATH=$HOME/wrapped:$PATH', 'agent', undefined],
  ['a shell that gives no answer', 'exit', 'agent', undefined],
  ['a full path', "alias agent='agent -x'", '~/bin/agent', []],
  ['the full path of a script', '', '~/wrapped/agent', undefined],
] as const;

it.each([
  ...CASES.map((each) => ['bash', ...each]),
  ...CASES.map((each) => ['zsh', ...each]),
  ['fish', ...CASES[0]],
  ['fish', 'an alias, which is a function', "alias agent='agent --settings a.json'", 'agent', undefined],
])('what %s adds to %s', async (shell, _, rc, executable, expected) => {
  const home = scratchFolder();
  for (const name of ['bin', 'wrapped', '.config/fish']) mkdirSync(join(home, name), { recursive: true });
  symlinkSync(process.execPath, join(home, 'bin', 'agent'));
  writeFileSync(join(home, 'wrapped', 'agent'), '#!/bin/sh\n', { mode: 0o755 });
  for (const name of ['.bashrc', '.zshrc', '.config/fish/config.fish']) writeFileSync(join(home, name), rc);
  // Or fish would make its completions from every man page.
  mkdirSync(join(home, '.local/share/fish/generated_completions'), { recursive: true });
  mkdirSync(join(home, '.cache/fish/generated_completions'), { recursive: true });
  const env = { HOME: home, SHELL: shell, PATH: `${home}/bin:/usr/bin:/bin` };
  const around = { userHome: home, platform: 'linux', env } as const;
  expect(await wordsAddedTo(executable.replace('~', home), around)).toEqual(expected);
});
