import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import { exists, listFolder } from '../system/files';
import { hasRoomForSockets } from './paths';

interface Place {
  readonly dataFolder: string;
  readonly bundleFolder: string;
  readonly platform: NodeJS.Platform;
}

export async function obstacleIn({ dataFolder, bundleFolder, platform }: Place): Promise<string | undefined> {
  if (platform === 'win32') return l10n.t('Keeping agents alive is not available on Windows yet.');
  const system = `${platform}-${process.arch}`;
  if (platform === 'linux' && (await hasOnlyMusl()))
    return l10n.t('Keeping agents alive is not available on {0}.', `${system}-musl`);
  // An update may have deleted the whole bundle, and then its copy serves.
  const prebuilds = join(bundleFolder, 'holder', 'prebuilds');
  if ((await exists(bundleFolder)) && !(await exists(join(prebuilds, system))))
    return l10n.t('Keeping agents alive is not available on {0}.', system);
  if (!hasRoomForSockets(dataFolder))
    return l10n.t(
      'Agents cannot be kept alive, because the path of {0} is too long for a socket.',
      dataFolder,
    );
  return undefined;
}

/** node-pty is prebuilt for glibc. */
async function hasOnlyMusl(): Promise<boolean> {
  const names = [...(await listFolder('/lib')), ...(await listFolder('/lib64'))];
  return (
    names.some((name) => name.startsWith('ld-musl-')) && !names.some((name) => name.startsWith('ld-linux'))
  );
}
