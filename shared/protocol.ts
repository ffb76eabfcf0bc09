import * as z from 'zod';
import type { StartableAgent } from './agents';
import { type AttentionState, Decision } from './attention';
import { MOST_IN_SIGHT, type TallyState } from './changesPane';
import { commandNames } from './commands';
import type { DetailState } from './detail';
import type { HandoverState } from './handover';
import type { HostsState } from './hosts';
import { MAX_PATH_LENGTH, MAX_SEARCH_LENGTH } from './inputLimits';
import { Id } from './model';
import type { QuotaState } from './quota';
import {
  HistoryView,
  type PinState,
  type RequestedState,
  SessionFilter,
  SessionId,
  type SessionRow,
} from './sessions';
import type { RecoveryState } from './snapshots';
import type { TeamsState } from './teams';
import type { ThreadsState } from './threads';
import { TranscriptIntent } from './transcript';
import { type UsageState, UsageView } from './usage';
import type { Notice, WorkspaceCard } from './view';

/** From the page to the host. It names things by id only, so a page can never supply a path or a command line. */
export const Intent = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('ready') }),
  z.strictObject({ type: z.literal('showHistory'), shown: z.boolean(), view: HistoryView.optional() }),
  z.strictObject({ type: z.literal('showFilters'), shown: z.boolean() }),
  /** Saying it again reads the members' changes afresh. */
  z.strictObject({ type: z.literal('showTeams'), shown: z.boolean() }),
  z.strictObject({ type: z.literal('showThreads'), shown: z.boolean() }),
  /** Without a view, it is no longer shown. `session` is the selected conversation. */
  z.strictObject({ type: z.literal('showUsage'), view: UsageView.optional(), session: SessionId.optional() }),
  /** The sessions whose rows are in sight. */
  z.strictObject({ type: z.literal('showTallies'), sessions: z.array(SessionId).max(MOST_IN_SIGHT) }),
  /** Without a session, the preview has closed. */
  z.strictObject({ type: z.literal('preview'), session: SessionId.optional() }),
  /** Replaces the search before it. Without a text or a file, it clears the results. */
  z.strictObject({
    type: z.literal('search'),
    id: z.string().max(100).optional(),
    text: z.string().max(MAX_SEARCH_LENGTH),
    filter: SessionFilter.optional(),
    /** Unless the host has given it to the page, it is only compared with what transcripts say, as the text is. */
    file: z.string().max(MAX_PATH_LENGTH).optional(),
  }),
  z.strictObject({ type: z.literal('cancelSearch') }),
  /** The cursor is in the search box. */
  z.strictObject({ type: z.literal('prepareSearch') }),
  /** A terminal outranks a session, so that the detail follows it to its next conversation. */
  z.strictObject({
    type: z.literal('select'),
    terminal: Id.optional(),
    session: SessionId.optional(),
    /** Another tab than the conversation is in front, so a reply is not being read. */
    isCovered: z.boolean().optional(),
  }),
  /** It names the session that the page showed, since another may have been selected by now. */
  z.strictObject({ type: z.literal('transcript'), session: SessionId, intent: TranscriptIntent }),
  /** An agent on a host is named by its session. */
  z.strictObject({
    type: z.literal('reply'),
    id: Id,
    terminal: Id.optional(),
    session: SessionId.optional(),
    text: z.string(),
  }),
  z.strictObject({ type: z.literal('join'), session: SessionId }),
  z.strictObject({ type: z.literal('answer'), request: z.string().max(200), decision: Decision }),
  z.strictObject({
    type: z.literal('command'),
    command: z.enum(commandNames),
    target: z.strictObject({
      workspace: Id.optional(),
      terminal: Id.optional(),
      terminals: z.array(Id).optional(),
      to: Id.optional(),
      before: Id.optional(),
      session: SessionId.optional(),
      host: z.string().max(200).optional(),
      role: Id.optional(),
      dispatch: Id.optional(),
      thread: Id.optional(),
      folder: Id.optional(),
      entry: Id.optional(),
      topic: Id.optional(),
      position: z.number().optional(),
      find: z.string().max(MAX_SEARCH_LENGTH).optional(),
    }),
  }),
]);
export type Intent = z.infer<typeof Intent>;
export type Target = Extract<Intent, { type: 'command' }>['target'];

export interface DashboardState {
  readonly workspaces: readonly WorkspaceCard[];
  readonly notices: readonly Notice[];
  /** Live ones, most recently active first. */
  readonly sessions: readonly SessionRow[];
  readonly agents: readonly StartableAgent[];
}

export type PageState = DashboardState &
  AttentionState &
  DetailState &
  HandoverState &
  HostsState &
  RequestedState &
  PinState &
  QuotaState &
  TallyState &
  UsageState &
  TeamsState &
  RecoveryState &
  ThreadsState;

/** From the host to the page: the slices that changed, each one whole. */
export interface StateMessage<State> {
  readonly type: 'state';
  readonly slices: Partial<State>;
}
