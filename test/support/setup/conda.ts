import { findOnPath, run } from './programs';

export function findConda(): Promise<string | undefined> {
  return findOnPath('micromamba', 'conda');
}

/** Creates an environment in `folder`, ignoring whatever other channels the user has configured. */
export async function installFromCondaForge(conda: string, spec: string, folder: string): Promise<void> {
  const channels = ['--override-channels', '--channel', 'conda-forge'];
  await run(conda, ['create', '--yes', '--quiet', '--prefix', folder, ...channels, spec]);
}
