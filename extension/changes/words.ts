import * as l10n from '@vscode/l10n';
import type { Counts, Tally } from '../../shared/changes';
import type { AgentState } from '../sessions/state/agentState';
import { sumOf } from '../system/iterables';
import { shortList } from '../system/text';
import type { Work } from './work';

/** As on a row: "3 files +48 −7". */
export function tallyInWords({ files, added, removed }: Omit<Tally, 'shellCommands'>): string {
  return `${files === 1 ? l10n.t('1 file') : l10n.t('{0} files', files)} +${added} −${removed}`;
}

export function filesInWords(files: readonly Counts[]): string {
  return tallyInWords({
    files: files.length,
    added: sumOf(files, 'added'),
    removed: sumOf(files, 'removed'),
  });
}

/** Empty for none. */
export function commandsInWords(count: number): string {
  if (count === 0) return '';
  return count === 1
    ? l10n.t('1 shell command ran, and what it changed is not included.')
    : l10n.t('{0} shell commands ran, and what they changed is not included.', count);
}

/** Empty for none. */
export function leftOutInWords(paths: readonly string[]): string {
  return paths.length > 0
    ? l10n.t('Left out, as gone, rewritten, ignored or outside the repository: {0}.', shortList(paths))
    : '';
}

export function commandsOf({ turns, tally }: Work, turn: number | undefined): number {
  return turn === undefined ? tally.shellCommands : (turns[turn - 1]?.shellCommands ?? 0);
}

/** It would go on from edits that are no longer there. */
export function refuseIfInTurn(state: AgentState | undefined, turn: number, { turns }: Work): void {
  if (turn === turns.length && (state?.phase === 'working' || state?.phase === 'waiting'))
    throw new Error(l10n.t('Turn {0} is not over. Wait for it, or interrupt the agent.', turn));
}
