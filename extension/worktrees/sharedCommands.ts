import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import type { AgentSettings } from '../agents/settings';
import { digestOf } from '../system/digest';
import { ensurePrivate, listFolder } from '../system/files';
import { formatJson, tryReadJson } from '../system/json';

// A repository's set-up and check commands are settings of its window, which saves a copy for the background peer.

const Commands = z.object({
  repository: z.string(),
  setUp: z.string(),
  check: z.string(),
  seconds: z.number().positive(),
});

export type RepositorySettings = Pick<AgentSettings, 'setUpCommandFor' | 'checkFor'>;

const folderIn = (dataFolder: string): string => join(dataFolder, 'repositories');

export function shareCommands(
  repository: string,
  settings: RepositorySettings,
  dataFolder: string,
): Promise<void> {
  const file = join(folderIn(dataFolder), `${digestOf(repository, 16)}.json`);
  const [setUp, { command: check, seconds }] = [
    settings.setUpCommandFor(repository),
    settings.checkFor(repository),
  ];
  return setUp === '' && check === ''
    ? rm(file, { force: true })
    : ensurePrivate(file, formatJson({ repository, setUp, check, seconds }));
}

/** A copy runs only if the user has trusted that command for that repository, as in a window. */
export async function readSharedCommands(dataFolder: string): Promise<RepositorySettings> {
  const folder = folderIn(dataFolder);
  const all = await Promise.all(
    (await listFolder(folder)).map((name) => tryReadJson(Commands, join(folder, name))),
  );
  const of = (wanted: string): z.infer<typeof Commands> | undefined =>
    all.find((each) => each?.repository === wanted);
  return {
    setUpCommandFor: (repository) => of(repository)?.setUp ?? '',
    checkFor: (repository) => ({
      command: of(repository)?.check ?? '',
      seconds: of(repository)?.seconds ?? 0,
    }),
  };
}
