import type { AgentId, AgentTerminal, Dated, SavedTerminal } from '../../shared/model';
import { type Choices, type LiveSession, MODE_LIMIT, type Start, type StoredConversation } from '../agents';
import type { Holding } from '../windows/otherWindows';

/** Why it is not clear which account's copy of a conversation to resume. `folder` has the latest that is left. */
export type AccountDoubt =
  | { readonly kind: 'diverged'; readonly folder: string; readonly own: string }
  | { readonly kind: 'expired'; readonly folder: string; readonly goneFrom: string };

/** A saved terminal, with what was found out about it just now. */
export interface Candidate {
  readonly terminal: SavedTerminal;
  /** What the user has just asked for, in place of the saved conversation. */
  readonly chosen?: Start;
  readonly onlyConfirmed?: boolean;
  /** The user has just chosen its account, whatever another has of the conversation. */
  readonly inOwnAccount?: boolean;
  readonly doubt?: AccountDoubt;
  /** An agent that was started by hand may have its conversation. */
  readonly mayRun?: boolean;
  /** The user has just been told so, and wants it all the same. */
  readonly evenIfRunning?: boolean;
  readonly folderExists: boolean;
  /** Its agent runs, or is starting, in that folder already. */
  readonly folderInUse?: boolean;
  /** The transcript of the wanted session, or of the one to fork, if there is one. */
  readonly conversation?: StoredConversation;
  /** Why its folder or its agent's files could not be read. */
  readonly problem?: string;
}

export interface RestoreFacts {
  readonly here: readonly Holding[];
  readonly elsewhere: readonly Holding[];
  readonly live: readonly LiveSession[];
  readonly missingAgents: readonly AgentId[];
  readonly askEveryTime: readonly AgentId[];
}

export type RestoreQuestion =
  'folder' | 'may-run' | 'which-conversation' | 'confirm-conversation' | 'lost-conversation';

export interface AgentLaunch {
  readonly start: Start;
  readonly fullAccess: boolean;
  readonly joinDaemon: boolean;
  /** What was chosen in the conversation since its flags were given. */
  readonly choices?: Choices;
  readonly provider?: string;
}

type Decision =
  | { readonly action: 'reattach' }
  /** `holder` is the terminal that has it, if that is one of ours. */
  | { readonly action: 'elsewhere'; readonly holder?: string }
  | { readonly action: 'resume' | 'fresh'; readonly launch?: AgentLaunch }
  | { readonly action: 'ask'; readonly question: RestoreQuestion | AccountDoubt }
  | { readonly action: 'skip'; readonly cause: 'not-installed'; readonly agent: AgentId }
  | { readonly action: 'skip'; readonly cause: 'unreadable'; readonly reason: string };

export type Step = Decision & { readonly terminal: SavedTerminal };
export type LaunchStep = Extract<Step, { action: 'resume' | 'fresh' }>;

export function isLaunch(step: Step): step is LaunchStep {
  return step.action === 'resume' || step.action === 'fresh';
}

export function sessionIdOf(start: Start | undefined): string | undefined {
  return start && 'id' in start ? start.id : undefined;
}

export function wantedSessionId(terminal: AgentTerminal, chosen: Start | undefined): string | undefined {
  return chosen ? sessionIdOf(chosen) : terminal.session?.id;
}

/** Decides, for each terminal, how it comes back. It never guesses a conversation and never runs one twice. */
export function planRestore(candidates: readonly Candidate[], facts: RestoreFacts): Step[] {
  const planned: Holding[] = [];
  return candidates.map((candidate) => {
    const holdings = [...facts.here, ...facts.elsewhere, ...planned];
    const step = { ...decide(candidate, facts, holdings), terminal: candidate.terminal };
    if (isLaunch(step))
      planned.push({ terminalId: step.terminal.id, sessionId: sessionIdOf(step.launch?.start) });
    return step;
  });
}

function decide(candidate: Candidate, facts: RestoreFacts, holdings: readonly Holding[]): Decision {
  const { terminal, chosen, problem, folderExists } = candidate;
  const holdsTerminal = ({ terminalId }: Holding): boolean => terminalId === terminal.id;
  if (facts.here.some(holdsTerminal)) return { action: 'reattach' };

  const wanted = terminal.kind === 'agent' ? wantedSessionId(terminal, chosen) : undefined;
  const holder = holdings.find(
    (each) => holdsTerminal(each) || (wanted !== undefined && each.sessionId === wanted),
  );
  if (holder) return { action: 'elsewhere', holder: holder.terminalId };
  const owners = facts.live.filter(({ id }) => id === wanted).map(({ owner }) => owner.kind);
  if (owners.some((kind) => kind !== 'daemon')) return { action: 'elsewhere' };

  if (problem !== undefined) return { action: 'skip', cause: 'unreadable', reason: problem };
  if (terminal.kind === 'agent' && facts.missingAgents.includes(terminal.agent)) {
    return { action: 'skip', cause: 'not-installed', agent: terminal.agent };
  }
  if (!folderExists) return { action: 'ask', question: 'folder' };
  if (terminal.kind === 'plain') return { action: 'fresh' };
  if (candidate.doubt) return { action: 'ask', question: candidate.doubt };
  if (candidate.mayRun && !candidate.evenIfRunning) return { action: 'ask', question: 'may-run' };
  return decideConversation(terminal, candidate, {
    asks: facts.askEveryTime.includes(terminal.agent),
    inDaemon: owners.length > 0,
  });
}

function decideConversation(
  terminal: AgentTerminal,
  { chosen, onlyConfirmed, conversation, folderInUse }: Candidate,
  { asks, inDaemon }: { readonly asks: boolean; readonly inDaemon: boolean },
): Decision {
  const id = wantedSessionId(terminal, chosen);
  // Full access that the user is asking for now outranks whatever was chosen before.
  const isAskedFor = terminal.fullAccess && chosen?.kind === 'resume' && !onlyConfirmed;
  const plainly = {
    fullAccess: terminal.fullAccess,
    joinDaemon: false,
    choices: isAskedFor ? {} : choicesSinceFlags(terminal, conversation),
    provider: conversation?.provider,
  };
  if (id === undefined) {
    if (!chosen) return { action: 'ask', question: 'which-conversation' };
    // The last conversation of that folder is probably the one that is running.
    const start: Start = chosen.kind === 'last' && folderInUse ? { kind: 'pick' } : chosen;
    return { action: start.kind === 'new' ? 'fresh' : 'resume', launch: { ...plainly, start } };
  }
  if (conversation) {
    if (asks && !chosen) return { action: 'ask', question: 'confirm-conversation' };
    return { action: 'resume', launch: { ...plainly, start: { kind: 'resume', id }, joinDaemon: inDaemon } };
  }
  const hadMessages = chosen ? chosen.kind === 'resume' : terminal.session?.recorded;
  if (hadMessages) return { action: 'ask', question: 'lost-conversation' };
  return { action: 'fresh', launch: { ...plainly, start: { kind: 'new', id } } };
}

function choicesSinceFlags(
  { startedWith, shownMode }: AgentTerminal,
  conversation: StoredConversation = {},
): Choices {
  const { [MODE_LIMIT]: recordedLimit, ...recorded } = conversation.choices ?? {};
  const limit = newestOf([recordedLimit, shownMode], conversation.mode?.at ?? 0);
  return Object.fromEntries(
    Object.entries({ ...recorded, [MODE_LIMIT]: limit }).flatMap(([name, choice]) =>
      choice && choice.at >= (startedWith?.at ?? 0) ? [[name, choice.value]] : [],
    ),
  );
}

export function newestOf(all: readonly (Dated | undefined)[], notBefore: number): Dated | undefined {
  return all.flatMap((each) => (each && each.at >= notBefore ? each : [])).sort((a, b) => b.at - a.at)[0];
}
