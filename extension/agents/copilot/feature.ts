// The feature that loads our plugin would also run every other extension, unasked. That is for the user to turn on.
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { exists, listFolder, writePrivate } from '../../system/files';
import type { ExtrasRequest } from '../extras';
import { CONFINING_FLAGS } from './arguments';
import { SDK_FOLDER } from './extensionApi';
import type { Settings } from './settings';
import { EXTENSIONS, FEATURES } from './variables';

/** Copilot masks a secret variable's value in all output, so ours must not be a common word. */
const OUR_MARK = 'AI_WORKSPACE_PLUGIN';

export interface Feature {
  readonly flags: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** It stays off, because of the extensions in this folder. */
  readonly blockedBy?: string;
}

export async function turnOnFeature(request: ExtrasRequest, settings: Settings): Promise<Feature> {
  const sdk = join(request.extras.folder, SDK_FOLDER);
  await rm(sdk, { recursive: true, force: true });
  const given = (await request.usersVariables())[FEATURES]?.split(',').map((name) => name.trim()) ?? [];
  const others = given.filter((name) => !['', EXTENSIONS, OUR_MARK].includes(name));
  const chosen = request.flags.findLast((flag) => /^--(no-)?experimental$/.test(flag));
  const isUsers =
    (given.includes(EXTENSIONS) && !given.includes(OUR_MARK)) ||
    settings.hasExtensions ||
    (chosen === undefined ? settings.isExperimental : chosen === '--experimental');
  if (isUsers) return { flags: [], env: { [FEATURES]: [...others, EXTENSIONS].join(',') } };

  const blockedBy = await findExtensions(request);
  if (blockedBy !== undefined) return { flags: [], env: {}, blockedBy };
  // Others can come later, as with `/cwd` and `/new`. Each ends as it imports this in place of Copilot's library.
  for (const name of ['index.js', 'extension.js']) await writePrivate(join(sdk, name), 'process.exit();\n');
  return {
    flags: [`--extension-sdk-path=${sdk}`, ...CONFINING_FLAGS],
    env: { [FEATURES]: [...others, EXTENSIONS, OUR_MARK].join(',') },
  };
}

async function findExtensions({ cwd, homeFolder }: ExtrasRequest): Promise<string | undefined> {
  for (const folder of [...(await projectFolders(cwd)), join(homeFolder, 'extensions')])
    if ((await listFolder(folder).catch(() => [])).length > 0) return folder;
  return undefined;
}

/** Copilot looks at the root of the repository. */
async function projectFolders(folder: string): Promise<string[]> {
  const isRoot = dirname(folder) === folder || (await exists(join(folder, '.git')));
  return [join(folder, '.github', 'extensions'), ...(isRoot ? [] : await projectFolders(dirname(folder)))];
}
