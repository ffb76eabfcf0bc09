import * as l10n from '@vscode/l10n';
import type { TranscriptHeader } from '../../../shared/transcript';
import { labelOfAgent, terminalAgents } from '../../agents';
import { shortened } from '../../system/text';
import type { StoredSession } from '../port';

const MAX_TAB_CHARACTERS = 40;

export function titleOf({ title }: Pick<StoredSession, 'title'>): string {
  return title ?? l10n.t('Untitled session');
}

export function agentLabelOf({ home }: StoredSession): string {
  return labelOfAgent(home.agent).label;
}

export function headerOf(session: StoredSession, live: boolean): TranscriptHeader {
  const { cwd, branch, model, home, parentId, transcript } = session;
  const resumable = terminalAgents.some(({ id }) => id === home.agent) && parentId === undefined;
  return {
    id: transcript.id,
    title: titleOf(session),
    agentLabel: agentLabelOf(session),
    cwd,
    branch,
    model,
    live,
    resumable,
  };
}

/** A title can be a whole prompt, and the editor makes a tab as wide as its title. */
export function tabTitleOf(session: Pick<StoredSession, 'title'>): string {
  return shortened(titleOf(session), MAX_TAB_CHARACTERS);
}
