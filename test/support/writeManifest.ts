// `npm run manifest`: writes the commands, menus, keys and titles from the table of actions.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { allActions, manifestOf } from './manifest';
import { PROJECT_ROOT } from './project';

const { names, titles, contributes } = manifestOf(await allActions());

function change(file: string, edit: (json) => object): void {
  const path = join(PROJECT_ROOT, file);
  writeFileSync(path, `${JSON.stringify(edit(JSON.parse(readFileSync(path, 'utf8'))), undefined, 2)}\n`);
}

change('package.json', (json) => ({ ...json, contributes: { ...json.contributes, ...contributes } }));
change('package.nls.json', (json) => ({
  ...Object.fromEntries(Object.entries(json).filter(([key]) => !key.startsWith('command.'))),
  ...titles,
}));
writeFileSync(
  join(PROJECT_ROOT, 'shared', 'commands.ts'),
  `// Written by \`npm run manifest\` from the table of actions.

export const commandNames = ${JSON.stringify(names)} as const;

export type CommandName = (typeof commandNames)[number];
`,
);
