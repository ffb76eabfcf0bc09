import { delimiter, join } from 'node:path';
import * as l10n from '@vscode/l10n';
import which from 'which';
import type { TerminalAgent } from '../agents';
import { expandHome, unquote } from '../system/paths';

/**
 * What to type to start an agent, or undefined if it is not installed. One on PATH stays a bare
 * name, so that the user's alias or version manager has its say.
 */
export async function locateExecutable(
  agent: TerminalAgent,
  configured: string,
  userHome: string,
): Promise<string | undefined> {
  const setting = unquote(configured);
  if (setting) return (await which(expandHome(setting, userHome), { nothrow: true })) ?? undefined;
  if (await which(agent.executable, { nothrow: true })) return agent.executable;
  // Installers use these, and the editor may have started before they were put on PATH.
  const path = [
    join(userHome, '.local', 'bin'),
    join(userHome, agent.defaultHomeName, 'local'),
    join(userHome, `.${agent.executable}`, 'bin'),
  ].join(delimiter);
  return (await which(agent.executable, { nothrow: true, path })) ?? undefined;
}

export function notInstalledMessage({ id, executable, installCommand }: TerminalAgent): string {
  return l10n.t(
    '"{0}" was not found. Install it with "{1}", or set its path in {2}.',
    executable,
    installCommand,
    `aiWorkspace.${id}.path`,
  );
}
