// A move keeps an agent's flags and variables, and some of those belong to its first account.
import * as l10n from '@vscode/l10n';
import type { SavedTerminal } from '../../../shared/model';
import { terminalAgentOf } from '../../agents';
import { isFile } from '../../system/files';

/** Those that it was started with, and that can choose who pays. */
export function payingVariablesOf(terminal: SavedTerminal): string[] {
  if (terminal.kind !== 'agent') return [];
  const { keys = {}, variables = {} } = terminal.startedWith ?? {};
  const { switches } = terminalAgentOf(terminal.agent).variables;
  return [...Object.keys(keys), ...switches.filter((name) => name in variables)];
}

export function assertUntied(terminal: SavedTerminal): void {
  if (terminal.kind !== 'agent') return;
  const given = { ...terminal.startedWith?.keys, ...terminal.startedWith?.variables };
  const name = terminalAgentOf(terminal.agent).accounts?.tyingVariables.find((each) => each in given);
  if (name !== undefined)
    throw new Error(l10n.t('It runs with {0}, which ties it to this account. Start it without that.', name));
}

/** The agent would start without it and say nothing, though it may be what confines it. */
export async function assertProfileIn(toFolder: string, terminal: SavedTerminal): Promise<void> {
  if (terminal.kind !== 'agent') return;
  const flags = terminal.flags.filter((flag) => typeof flag === 'string');
  const file = terminalAgentOf(terminal.agent).accounts?.profileIn?.(toFolder, flags);
  if (file !== undefined && !(await isFile(file)))
    throw new Error(l10n.t('That account lacks its profile: {0}', file));
}
