import * as l10n from '@vscode/l10n';
import type { AgentStatus } from '../../shared/status';
import type { AgentMenu, Occupation } from '../../shared/view';
import type { Home } from '../agents';
import { resumingAgentOf } from '../history/knownSession';
import { canContinueAtReset } from '../messages/atReset';
import type { Host } from '../sessions/session';
import { type AgentState, movableSessionOf } from '../sessions/state/agentState';
import { machineOf, type Place } from '../sessions/state/places';
import { lastWords } from './lastWords';

/** What the lists show of agents beyond their states. */
export interface RowFacts {
  readonly isReadOnly: (workspaceId: string) => boolean;
  readonly isUnread: (state: AgentState) => boolean;
  readonly willContinue: (state: AgentState) => boolean;
  readonly hasOtherAccount: (home: Home) => boolean;
}

export function statusIn({
  status,
  hint,
  detail,
  unanswered,
  retrying,
  uncertain,
  resetsAt,
  asleep,
  remedy,
}: AgentState): AgentStatus {
  return { status, hint, detail, unanswered, retrying, uncertain, resetsAt, asleep, remedy };
}

/** A row has one line for a reply that was read, and three for one that was not. */
const LINE_LENGTH = 55;

export function occupationOf(state: AgentState, { isUnread }: RowFacts): Occupation {
  const { phase, status, session } = state;
  // Its detail says that better than the name of the tool that asks.
  const asksQuestion = session?.activity?.state === 'waiting' && session.activity.on === 'question';
  const room = (isUnread(state) ? 3 : 1) * LINE_LENGTH;
  return {
    doing: phase === 'working' || (phase === 'waiting' && !asksQuestion) ? session?.doing : undefined,
    said: status === 'idle' && session?.lastReply ? lastWords(session.lastReply.text, room) : undefined,
  };
}

export function menuOf(state: AgentState, facts: RowFacts): AgentMenu {
  const { isReadOnly, isUnread, willContinue, hasOtherAccount } = facts;
  const { saved, session, sessionId, place, phase, status, isOpen } = state;
  const terminal = saved?.terminal;
  const isAgent = terminal?.kind === 'agent';
  const isHere = isOpen && place.kind === 'tab';
  const isRecorded = isAgent && terminal.session?.recorded === true;
  const editable = saved !== undefined && !isReadOnly(saved.workspace.id);
  const movable = editable ? movableSessionOf(state) : undefined;
  return {
    target: { terminal: terminal?.id, session: sessionId },
    conditions: {
      saved: saved !== undefined,
      editable,
      isAgent,
      isOpen,
      isHere,
      unseen: state.unseenIn !== undefined,
      canOpen: state.canOpen,
      takesStartCommand: terminal?.kind === 'plain' || state.remedy === 'resume',
      inWorktree: (isAgent || session !== undefined) && state.inWorktree,
      hasSession: session !== undefined || isRecorded,
      live: session !== undefined,
      resumable: session ? resumingAgentOf(session) !== undefined : isRecorded,
      unread: isUnread(state),
      canReply: state.takesMessages && (phase === 'resting' || phase === 'working' || phase === 'asleep'),
      canContinueAtReset: canContinueAtReset(state) && !willContinue(state),
      canContinueInAccount: movable !== undefined && hasOtherAccount(movable.home),
      canSleep: isHere && session !== undefined && phase === 'resting' && status !== 'limited',
    },
  };
}

/** Undefined in this window, where most are. */
export function whereOf({ place, session, unseenIn }: AgentState): string | undefined {
  if (unseenIn !== undefined) return l10n.t('no tab');
  if (place.kind === 'tab' || place.kind === 'app') return undefined;
  if (place.kind === 'window') return onMachine(place) ?? l10n.t('another window');
  if (place.kind === 'closed-window')
    return place.returning ? l10n.t('reconnecting') : l10n.t('its window is closed');
  const words: Readonly<Record<Host, string>> = {
    terminal: l10n.t('outside terminal'),
    panel: l10n.t('editor panel'),
    script: l10n.t('script'),
    background: l10n.t('background'),
    daemon: l10n.t('daemon'),
    subagent: l10n.t('subagent'),
    app: l10n.t('its own app'),
    unknown: l10n.t('elsewhere'),
  };
  return words[session?.host ?? 'unknown'];
}

/** For a saved terminal's row, which says where it is only if that is not its own tab. */
export function whereAway(state: AgentState): string | undefined {
  const { place, isOpen, session } = state;
  if (state.unseenIn !== undefined) return whereOf(state);
  if (place.kind === 'nowhere' || (isOpen && place.kind === 'tab')) return undefined;
  if (place.kind === 'closed-window') return whereOf(state);
  if (place.kind === 'window') return onMachine(place) ?? l10n.t('in another window');
  return session?.host === 'daemon' && place.kind === 'outside'
    ? l10n.t('in the background')
    : l10n.t('running elsewhere');
}

function onMachine(place: Place): string | undefined {
  const machine = machineOf(place);
  return machine === undefined ? undefined : l10n.t('on {0}', machine);
}
