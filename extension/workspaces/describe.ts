import * as l10n from '@vscode/l10n';
import type { SavedTerminal, Workspace } from '../../shared/model';
import { labelOfAgent } from '../agents';
import { terminalTitle } from './titles';

interface Whereabouts {
  readonly file: string;
  readonly here: boolean;
  readonly elsewhere: boolean;
}

/** Everything saved of a workspace, as plain text. */
export function describeWorkspace(workspace: Workspace, { file, here, elsewhere }: Whereabouts): string {
  const windows = [here && l10n.t('this window'), elsewhere && l10n.t('another window')].filter(Boolean);
  const summary = [
    l10n.t('Id: {0}', workspace.id),
    l10n.t('Last active: {0}', new Date(workspace.lastActiveAt).toLocaleString()),
    l10n.t('Open in: {0}', windows.join(', ') || l10n.t('no window')),
    l10n.t('Terminal location: {0}', workspace.terminalLocation ?? l10n.t('the global setting')),
    l10n.t('Store file: {0}', file),
  ];
  return [summary, ...workspace.terminals.map(linesOf)].map((lines) => lines.join('\n')).join('\n\n');
}

function linesOf(terminal: SavedTerminal): string[] {
  const place = [...new Set([terminalTitle(terminal), terminal.name]), terminal.cwd].join(' · ');
  if (terminal.kind === 'plain') {
    return terminal.startCommand ? [place, l10n.t('Start command: {0}', terminal.startCommand)] : [place];
  }
  const session = terminal.session?.id ?? l10n.t('not known');
  return [place, l10n.t('{0} conversation: {1}', labelOfAgent(terminal.agent).label, session)];
}
