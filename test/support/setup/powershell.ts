import path from 'node:path';
import { installOnce } from './cache';
import { findConda, installFromCondaForge } from './conda';
import { findOnPath } from './programs';

const VERSION = '7.6.6';

/** The path of `pwsh`: the one on PATH, else conda-forge's. */
export async function powershell(): Promise<string> {
  return (await findOnPath('pwsh')) ?? (await fromCondaForge());
}

async function fromCondaForge(): Promise<string> {
  const prefix = await installOnce(`powershell-${VERSION}`, async (folder) => {
    const conda = await findConda();
    if (!conda) throw new Error('These tests need PowerShell 7. Put pwsh, micromamba or conda on PATH.');
    await installFromCondaForge(conda, `powershell=${VERSION}`, folder);
  });
  return path.join(prefix, 'bin', 'pwsh');
}
