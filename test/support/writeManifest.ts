// `npm run manifest`: writes the commands, menus, keys and titles from the table of actions, and each agent's path setting.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { allActions, manifestOf, pathSettings } from './manifest';
import { PROJECT_ROOT } from './project';

const { names, titles, contributes } = manifestOf(await allActions());

function change(file: string, edit: (json) => object): void {
  const path = join(PROJECT_ROOT, file);
  writeFileSync(path, `${JSON.stringify(edit(JSON.parse(readFileSync(path, 'utf8'))), undefined, 2)}\n`);
}

const paths = pathSettings();

change('package.json', (json) => {
  const { configuration } = json.contributes;
  const settings = Object.fromEntries(paths.map(({ name, schema }) => [name, schema]));
  const properties = { ...configuration.properties, ...settings };
  return {
    ...json,
    contributes: { ...json.contributes, ...contributes, configuration: { ...configuration, properties } },
  };
});
change('package.nls.json', (json) => ({
  ...Object.fromEntries(Object.entries(json).filter(([key]) => !key.startsWith('command.'))),
  ...Object.fromEntries(paths.map(({ key, text }) => [key, text])),
  ...titles,
}));
writeFileSync(
  join(PROJECT_ROOT, 'shared', 'commands.ts'),
  `// Written by \`npm run manifest\` from the table of actions.

export const commandNames = ${JSON.stringify(names)} as const;

export type CommandName = (typeof commandNames)[number];
`,
);
