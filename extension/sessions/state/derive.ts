import type { AgentId, SavedTerminal, Workspace } from '../../../shared/model';
import { findTerminalAgent } from '../../agents';
import { titleOfSession } from '../../history/knownSession';
import { plainProject } from '../../system/projects';
import type { Outcome } from '../../terminals/outcomes';
import type { PresentTerminal } from '../../windows/presence';
import { isAtStartDialog, type TerminalState } from '../../windows/terminalState';
import { allTerminals, mostRecentFirst, savedSessionIdOf } from '../../workspaces/lookup';
import { terminalTitle } from '../../workspaces/titles';
import type { CheckoutFacts } from '../checkouts';
import type { LiveSessions } from '../liveSessions';
import { evidenceOf, hasEnded, matchSessions } from '../matchSessions';
import type { Quotas } from '../quota/quotas';
import { isProved, type Session } from '../session';
import type { AgentState, AllStates, PhasedStatus } from './agentState';
import { withLack } from './lack';
import { machineOf, type Place, placeIn, placeOf, type WindowFacts } from './places';
import { reachOf } from './reach';
import {
  statusOfAttempt,
  statusOnAnotherMachine,
  statusOfSession,
  statusOfUnknownAgent,
  statusWithoutSession,
} from './status';

/** Intent, presence and observation at one moment. */
export interface StateFacts {
  readonly workspaces: readonly Workspace[];
  /** This window first. */
  readonly windows: readonly WindowFacts[];
  readonly sessions: Pick<LiveSessions, 'all' | 'running'>;
  /** By terminal id. */
  readonly outcomes: ReadonlyMap<string, Outcome>;
  /** By folder. */
  readonly checkouts: ReadonlyMap<string, CheckoutFacts>;
  readonly quotas?: Pick<Quotas, 'reserveOf' | 'contextWindowOf'>;
  /** The agents whose own extension this window has. */
  readonly apps: readonly AgentId[];
  readonly now: number;
}

/** A terminal that some window has open. */
interface Opened {
  readonly place: Place;
  readonly state: TerminalState;
  readonly isClient?: boolean;
  readonly unseenIn?: string;
  readonly session?: Session;
}

type Basis = PhasedStatus &
  Pick<
    AgentState,
    'saved' | 'session' | 'place' | 'isOpen' | 'isClient' | 'unseenIn' | 'lack' | 'canOpen' | 'since'
  >;

/** Every window and the command line run this on the same facts, and so agree. */
export function deriveStates(facts: StateFacts): AllStates {
  const { all } = facts.sessions;
  const live = new Map(all.map((session) => [session.id, session]));
  const opened = openedTerminals(facts);
  const showing = new Map([...opened.values()].reverse().map((each) => [each.session?.id, each]));

  function ofSession(session: Session, shown = showing.get(session.id), outcome?: Outcome): Basis {
    return {
      ...withLack(statusOfSession(session, shown?.state, outcome), shown?.state.lack),
      unseenIn: shown?.unseenIn,
      lack: shown?.state.lack,
      session,
      place: shown?.place ?? placeOf(session, facts.windows, facts.apps.includes(session.home.agent)),
      since: session.activeAt,
      isOpen: false,
      canOpen: false,
    };
  }

  function ofTerminal(terminal: SavedTerminal): Basis {
    const [open, outcome] = [opened.get(terminal.id), facts.outcomes.get(terminal.id)];
    if (open?.session) return { ...ofSession(open.session, open, outcome), isOpen: true };
    if (open) {
      const machine = machineOf(open.place);
      const { remedy, ...status } =
        machine === undefined
          ? statusWithoutSession(terminal, open.state, facts.now)
          : statusOnAnotherMachine(machine);
      // Only its own window can start it again.
      const canOpen = remedy !== undefined && open.place.kind === 'tab';
      return {
        ...status,
        ...(canOpen && { remedy }),
        place: open.place,
        since: open.state.run.since,
        isOpen: true,
        isClient: open.isClient,
        unseenIn: open.unseenIn,
        canOpen,
      };
    }

    const session = live.get(savedSessionIdOf(terminal) ?? '');
    const away = isProved(session) ? ofSession(session) : undefined;
    // A new terminal can join a conversation that only the daemon has.
    if (away && (session?.owner?.kind !== 'daemon' || away.place.kind !== 'outside')) return away;
    const closed = { place: { kind: 'nowhere' }, since: 0, isOpen: false, canOpen: true } as const;
    if (terminal.kind === 'agent' && !findTerminalAgent(terminal.agent))
      return { ...closed, ...statusOfUnknownAgent(terminal.agent), canOpen: false };
    const attempt = statusOfAttempt(outcome);
    if (attempt) return { ...closed, ...attempt };
    if (away) return { ...away, canOpen: true };
    const asleep = terminal.kind === 'agent' && terminal.asleep;
    return asleep
      ? { ...closed, phase: 'asleep', status: 'closed', asleep }
      : { ...closed, phase: 'gone', status: 'closed' };
  }

  const children = new Map<string | undefined, Session[]>();
  for (const session of all)
    children.set(session.parentId, [...(children.get(session.parentId) ?? []), session]);

  function complete(basis: Basis, above: readonly string[] = []): AgentState {
    const id = basis.session?.id;
    const own = id === undefined || above.includes(id) ? [] : (children.get(id) ?? []);
    const subagents = own.map((child) => complete(ofSession(child), [...above, id ?? '']));
    return describe(basis, subagents, live.has(basis.session?.parentId ?? ''), facts);
  }

  const saved = allTerminals(mostRecentFirst(facts.workspaces)).map(
    (located) =>
      [located.terminal.id, complete({ ...ofTerminal(located.terminal), saved: located })] as const,
  );
  // Of several terminals with one conversation, the one that shows it stands for it, else the most recent.
  const holders = new Map(
    saved
      .map(([, state]) => state)
      .reverse()
      .sort((a, b) => Number(a.isOpen) - Number(b.isOpen))
      .map((state) => [state.session, state]),
  );
  return {
    byTerminal: new Map(saved),
    bySession: new Map(
      all.map((session) => [session.id, holders.get(session) ?? complete(ofSession(session))]),
    ),
  };
}

/** By terminal id. */
function openedTerminals({ windows, sessions }: StateFacts): Map<string, Opened> {
  const opened = new Map<string, Opened>();
  // A dead window's shell may still have the client of an agent that a living peer keeps.
  const isLiving = ({ is }: WindowFacts): number => Number(is === 'here' || is === 'living');
  for (const window of windows.toSorted((a, b) => isLiving(b) - isLiving(a))) {
    const terminals = window.presence.terminals.map((terminal) => ({
      terminal,
      state: stateOf(terminal, window),
    }));
    const matches = matchSessions(
      terminals.flatMap(
        ({ terminal, state }) =>
          evidenceOf(terminal, terminal.holder ?? terminal.shell, state, terminal.isClient === true) ?? [],
      ),
      sessions.running,
    );
    for (const {
      terminal: { id, shell, isClient, unseen },
      state,
    } of terminals) {
      const match = matches.get(id);
      const session = match && !hasEnded(match, state.run) ? match : undefined;
      const [place, unseenIn] = [placeIn(window, shell?.pid), unseen ? id : undefined];
      if (!opened.has(id)) opened.set(id, { place, state, isClient, unseenIn, session });
    }
  }
  return opened;
}

function stateOf({ state, running, typedAt = 0 }: PresentTerminal, { is }: WindowFacts): TerminalState {
  if (!state) return { run: { phase: running ? 'live' : 'shell', since: typedAt } };
  if (is === 'here' || is === 'living') return state;
  // Nobody reads the terminal of a closed window, so its last signal goes stale.
  return { run: state.run, screen: isAtStartDialog(state) ? { dialog: state.run.since } : undefined };
}

function describe(
  basis: Basis,
  subagents: readonly AgentState[],
  isSubagent: boolean,
  { checkouts, quotas }: StateFacts,
): AgentState {
  const { saved, session, status } = basis;
  const terminal = saved?.terminal;
  const cwd = session?.cwd ?? terminal?.cwd;
  const checkout = checkouts.get(cwd ?? '');
  const isAtRest = status === 'idle' && !isSubagent && subagents.every(({ phase }) => phase !== 'working');
  const state = {
    ...basis,
    id: session?.id ?? terminal?.id ?? '',
    sessionId: session?.id ?? savedSessionIdOf(terminal),
    agent: session?.home.agent ?? (terminal?.kind === 'agent' ? terminal.agent : undefined),
    title: terminal ? terminalTitle(terminal) : titleOfSession(session ?? {}),
    cwd,
    project: checkout?.project ?? (cwd === undefined ? undefined : plainProject(cwd)),
    branch: checkout?.branch ?? session?.branch,
    inWorktree: checkout?.isLinked ?? false,
    finished: isAtRest ? session?.lastReply : undefined,
    isInherited: session !== undefined && hasInherited(session),
    isSubagent,
    subagents,
    reserve: quotas?.reserveOf(session, terminal),
    context: session?.context && { window: quotas?.contextWindowOf(session), ...session.context },
  };
  return { ...state, ...reachOf(state) };
}

function hasInherited({ activity, lastReply, loadedAt = 0 }: Session): boolean {
  return activity?.state === 'limited' ? activity.inherited === true : (lastReply?.at ?? Infinity) < loadedAt;
}
