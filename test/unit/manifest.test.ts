import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { commandNames } from '../../shared/commands';
import { allActions, manifestOf } from '../support/manifest';
import { PROJECT_ROOT } from '../support/project';

const read = (file: string) => readFileSync(join(PROJECT_ROOT, file), 'utf8');
const { contributes } = JSON.parse(read('package.json'));

it('is what `npm run manifest` writes from the table of actions', async () => {
  const made = manifestOf(await allActions());
  expect(contributes).toEqual({ ...contributes, ...made.contributes });
  expect(JSON.parse(read('package.nls.json'))).toMatchObject(made.titles);
  expect(commandNames).toEqual(made.names);
});

it('has a text for each placeholder, and none to spare', () => {
  const placeholders = new Set([...read('package.json').matchAll(/"%([\w.]+)%"/g)].map(([, key]) => key));
  expect(new Set(Object.keys(JSON.parse(read('package.nls.json'))))).toEqual(placeholders);
});

it('has every command and setting in the manual', () => {
  const reference = read('docs/reference.md');
  const names = [...commandNames, ...Object.keys(contributes.configuration.properties)];
  expect(names.filter((name) => !reference.includes(`\`${name}\``))).toEqual([]);
});

it('locks no package to a registry', () => {
  expect(read('package-lock.json')).not.toContain('"resolved"');
});
