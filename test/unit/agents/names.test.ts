import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { expect, test } from 'vitest';
import { agents, terminalAgents } from '../../../extension/agents';
import { PROJECT_ROOT } from '../../support/project';

const read = (file: string) => readFileSync(join(PROJECT_ROOT, file), 'utf8');

test('outside its own folder, an agent is named only where a released name or a foreign format does', () => {
  // As a word, or as part of a name in camel case: a short id is also part of other words, and lsof's fields.
  const capital = (id: string) => id[0].toUpperCase() + id.slice(1);
  const spellings = agents.map(
    ({ id }) => `(?<![a-zA-Z]|'-F', ')${id}|(?<![A-Z.])${id.toUpperCase()}(?![A-Z])|${capital(id)}`,
  );
  const anyName = new RegExp(`(${spellings.join('|')})(?![a-z\\]])`);
  const naming = ['extension', 'shared', 'webview']
    .flatMap((top) =>
      readdirSync(join(PROJECT_ROOT, top), { recursive: true }).map((file) => join(top, file)),
    )
    .map((file) => file.replaceAll(sep, '/'))
    .filter(
      (file) => /\.tsx?$/.test(file) && !file.startsWith('extension/agents/') && anyName.test(read(file)),
    );

  expect(naming.sort()).toEqual([
    'extension/sessions/actions.ts',
    'extension/terminals/importing/planImport.ts',
    'shared/commands.ts',
  ]);
});

test('every agent that we start has a setting for its path', () => {
  const settings = Object.keys(JSON.parse(read('package.json')).contributes.configuration.properties);
  expect(settings).toEqual(expect.arrayContaining(terminalAgents.map(({ id }) => `aiWorkspace.${id}.path`)));
});
