import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { homeFolderOf, type Reporting, reportsFolderIn, type TerminalAgent } from '../agents';

interface Places {
  readonly dataFolder: string;
  readonly userHome: string;
  readonly bundleFolder: string;
}

/** What an agent needs to install our plugin in a launch. */
export function reportingOf(
  { id, label, homeVariable }: TerminalAgent,
  { dataFolder, userHome, bundleFolder }: Places,
): Reporting {
  return {
    settings: {
      agentLabel: label,
      reportsFolder: reportsFolderIn(dataFolder, id),
      homeVariable,
      defaultHome: homeFolderOf({ agent: id }, userHome),
    },
    sourceOf: (name) => readFile(join(bundleFolder, 'agent-plugins', id, `${name}.mjs`), 'utf8'),
  };
}
