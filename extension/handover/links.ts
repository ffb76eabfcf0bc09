import * as l10n from '@vscode/l10n';
import type { HandoverLink } from '../../shared/handover';
import type { Workspace } from '../../shared/model';
import { labelOfAgent } from '../agents';
import type { HandedFrom, Notes } from '../history/notes';
import { briefFor } from '../messages/briefMessage';
import { hasFailed, isUnderway, type Message } from '../messages/messageFile';
import { holdersOf } from '../workspaces/lookup';

export interface Handover {
  /** The conversation that took over. */
  readonly session: string;
  readonly from: HandedFrom;
}

/** Oldest first. One that no terminal ever took up did not happen. */
export function handoversIn(notes: Notes, workspaces: readonly Workspace[]): Handover[] {
  return [...notes]
    .flatMap(([session, { handedFrom: from }]) => (from ? { session, from } : []))
    .filter(({ session, from }) => from.isQueued ?? holdersOf(session, workspaces).length > 0)
    .sort((a, b) => a.from.at - b.from.at);
}

/** The latest handover of a conversation. */
export function handoverOf(
  sourceId: string,
  notes: Notes,
  workspaces: readonly Workspace[],
): Handover | undefined {
  return handoversIn(notes, workspaces).findLast(({ from }) => from.session === sourceId);
}

interface LinkFacts {
  readonly messagesIn: (workspaceId: string) => readonly Message[];
  readonly isLive: (sessionId: string) => boolean;
}

/** By session id. Nothing is said to be continued before the transcript has shown the brief. */
export function linksOf(
  handovers: readonly Handover[],
  { messagesIn, isLive }: LinkFacts,
): Record<string, HandoverLink[]> {
  const [back, onward] = [new Map<string, HandoverLink>(), new Map<string, HandoverLink>()];
  for (const { session, from } of handovers) {
    const [before, after] = [labelOfAgent(from.agent).label, labelOfAgent(from.to).label];
    const brief = from.hasArrived ? undefined : briefFor(session, messagesIn(from.workspace));
    const hasArrived = from.hasArrived ?? brief?.state === 'delivered';
    onward.set(from.session, {
      ...{ way: 'to', session, isLive: isLive(session) },
      text: hasArrived ? l10n.t('Continued in {0}', after) : l10n.t('Its brief has not reached {0}', after),
    });
    back.set(session, {
      ...{ way: 'from', session: from.session, isLive: isLive(from.session) },
      text: hasArrived ? l10n.t('Continued from {0}', before) : l10n.t('Takes over from {0}', before),
      ...(!hasArrived && { brief: fateOf(brief, from, isLive(session)) }),
    });
  }
  const ids = new Set([...back.keys(), ...onward.keys()]);
  return Object.fromEntries(
    [...ids].map((id) => [id, [back.get(id), onward.get(id)].filter((link) => link !== undefined)]),
  );
}

function fateOf(brief: Message | undefined, from: HandedFrom, isLive: boolean): HandoverLink['brief'] {
  if (brief && isUnderway(brief) && brief.reason === undefined) {
    const text = isLive ? l10n.t('The brief is on its way.') : l10n.t('The brief waits for it to start.');
    return { state: 'underway', text };
  }
  const text = l10n.t('The brief has not arrived. {0}', brief?.reason ?? '').trim();
  return { state: (brief ? hasFailed(brief) : from.isQueued) ? 'failed' : 'held', text };
}
