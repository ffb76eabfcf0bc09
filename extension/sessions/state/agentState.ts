import type { AgentId } from '../../../shared/model';
import type { AgentStatus } from '../../../shared/status';
import { findTerminalAgent, type Limit, type LiveSession } from '../../agents';
import { type Project, projectNamer, type Projects } from '../../system/projects';
import type { Lack } from '../../windows/terminalState';
import type { Located } from '../../workspaces/lookup';
import { isProved, type RunningSession, type Session } from '../session';
import type { Place } from './places';

/** What an agent is doing, as far as it matters to someone with work for it. */
export type Phase = 'gone' | 'asleep' | 'starting' | 'working' | 'waiting' | 'resting';

export interface PhasedStatus extends AgentStatus {
  readonly phase: Phase;
}

/** The one account of a saved terminal or a live session. Nothing else works out a status. */
export interface AgentState extends PhasedStatus {
  /** Its session's while that is live, else its terminal's. */
  readonly id: string;
  readonly saved?: Located;
  readonly session?: Session;
  /** Of its live session, else of its saved one. */
  readonly sessionId?: string;
  /** Undefined for a plain terminal. */
  readonly agent?: AgentId;
  readonly title: string;
  readonly cwd?: string;
  readonly project?: Project;
  readonly branch?: string;
  readonly inWorktree: boolean;

  readonly place: Place;
  /** A window has its saved terminal open, and not merely its conversation. */
  readonly isOpen: boolean;
  /** Its terminal shows a session that another process runs, and which that is may not be known. */
  readonly isClient?: boolean;
  /** It runs in a holder that no tab shows, as the open terminal with this id. */
  readonly unseenIn?: string;
  /** What its launch had to leave out. */
  readonly lack?: Lack;
  /** Opening its saved terminal would start it. */
  readonly canOpen: boolean;
  /** When its status began, in epoch milliseconds. 0 for a closed terminal. */
  readonly since: number;

  /** A new message is accepted, though `obstacle` may hold it up. */
  readonly takesMessages: boolean;
  /** Why no message reaches it now. */
  readonly obstacle?: string;
  /** Why tasks for it are held, while its account is down to the user's reserve. */
  readonly reserve?: string;
  /** Its session's, with the window's size if only the meter tells that. */
  readonly context?: Session['context'];

  /** Set while it rests after a turn that ended well, and no subagent of its is at work. */
  readonly finished?: LiveSession['lastReply'];
  /** Its reply or its limit dates from before it was resumed, so it is no news. */
  readonly isInherited: boolean;
  /** It is listed under its parent. */
  readonly isSubagent: boolean;
  readonly subagents: readonly AgentState[];
}

export interface AllStates {
  /** Of every saved terminal. */
  readonly byTerminal: ReadonlyMap<string, AgentState>;
  /** Of every live session. One that a saved terminal has is that terminal's state. */
  readonly bySession: ReadonlyMap<string, AgentState>;
}

export function projectsIn({ byTerminal, bySession }: AllStates): Projects {
  const all = [...byTerminal.values(), ...bySession.values()];
  return new Map(all.flatMap(({ cwd, project }) => (cwd !== undefined && project ? [[cwd, project]] : [])));
}

/** Names a state's project as every list does. */
export function projectNamerFor(states: AllStates): (state: AgentState) => string | undefined {
  const nameOf = projectNamer(projectsIn(states).values());
  return ({ project }) => project && nameOf(project);
}

/** The session in a saved terminal of this window. */
export function sessionHere(state: AgentState | undefined): RunningSession | undefined {
  return state?.isOpen && state.place.kind === 'tab' && isProved(state.session) ? state.session : undefined;
}

/** The usage limit that has stopped it. */
export function limitOf({ status, session }: AgentState): Limit | undefined {
  return status === 'limited' && session?.activity?.state === 'limited' ? session.activity : undefined;
}

/** Its session, if that can go on in another account: it rests in this window, and ends with its terminal. */
export function movableSessionOf(state: AgentState | undefined): RunningSession | undefined {
  const session = sessionHere(state);
  const canStop = state?.phase === 'resting' && session?.owner.kind === 'interactive';
  return canStop && session.conversation && findTerminalAgent(session.agent)?.accounts ? session : undefined;
}

/** It is asleep, and nothing stands in the way of opening it. A failed attempt does, until it is dismissed. */
export function canWake({ saved, isOpen, canOpen, phase }: AgentState): boolean {
  const isAsleep = saved?.terminal.kind === 'agent' && saved.terminal.asleep === true;
  return isAsleep && !isOpen && canOpen && phase !== 'gone' && phase !== 'starting';
}
