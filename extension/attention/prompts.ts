import { isDeepStrictEqual } from 'node:util';
import * as l10n from '@vscode/l10n';
import type { Ask, Decision, Prompt } from '../../shared/attention';
import { findTerminalAgent, sendAnswer, type JoinedRequest, type LiveSession, type Offer } from '../agents';
import type { History } from '../history/port';
import type { LiveSessions } from '../sessions/liveSessions';
import type { Session } from '../sessions/session';
import type { AgentState } from '../sessions/state/agentState';
import type { AgentStates } from '../sessions/state/agentStates';
import { Emitter } from '../system/events';
import { coalesce } from '../system/scheduling';
import { linesOf } from './answerRecord';
import { latestCalls, type ToolUse } from './calls';
import type { JoinedSessions } from './joinedSessions';
import { openRequests } from './openRequests';
import type { Relay, Request } from './relay';

interface Parts {
  readonly relay: Relay;
  readonly joined: Pick<JoinedSessions, 'followOnly' | 'requestsOf'>;
  readonly liveSessions: Pick<LiveSessions, 'running' | 'refresh'>;
  readonly agentStates: Pick<AgentStates, 'current'>;
  readonly history: History;
}

export interface Answered extends Offer {
  readonly sessionId: string;
}

/** A hook's request, a plugin's or a daemon's. */
type OpenRequest = JoinedRequest & Answered;

/** The status from before a prompt can be written just after its hook has begun. */
const LATE_STATUS_MS = 300;
/** More than this is read in the terminal, and allowed there. */
const LARGEST_ASK = 200_000;
/** By then every page has taken the prompt's buttons away. */
const REMEMBERED_MS = 60_000;

/** What each waiting session asks, and the answering of it. */
export class Prompts {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  #bySession: ReadonlyMap<string, readonly Prompt[]> = new Map();
  #open: readonly OpenRequest[] = [];
  /** By request id, what this window is sending or has just sent. */
  readonly #given = new Map<string, Decision>();

  constructor(private readonly parts: Parts) {}

  of(sessionId: string): readonly Prompt[] {
    return this.#bySession.get(sessionId) ?? [];
  }

  readonly refresh = coalesce(async () => {
    const { relay, joined, liveSessions, agentStates } = this.parts;
    const requests = await relay.read();
    const waiting = [...agentStates.current.bySession.values()].flatMap(({ status, session, subagents }) =>
      status === 'waiting' && session ? { found: session, subagents } : [],
    );
    joined.followOnly(waiting.map(({ found }) => found));
    const bySession = new Map<string, Prompt[]>();
    const open: OpenRequest[] = [];
    for (const { found, subagents } of waiting) {
      const calls = await this.#callsOf(found);
      const relayed = await this.#relayed(found, requests, calls);
      const asked = [...relayed, ...joined.requestsOf(found.id), ...reportedBy(found)];
      open.push(...asked.filter(canBeShown).map((each) => ({ ...each, sessionId: found.id })));
      const prompts = asked.length > 0 ? asked.map(promptOf) : await this.#guess(found, calls, subagents);
      bySession.set(found.id, prompts.filter(canBeShown));
    }
    for (const request of requests)
      if (hasMovedOn(liveSessions.running, request)) await relay.withdraw(request.id);
    this.#open = open;
    if (isDeepStrictEqual(bySession, this.#bySession)) return;
    this.#bySession = bySession;
    this.#changed.fire();
  });

  /** Answers that one request, or throws. Undefined for the same answer a second time. */
  async answer(id: string, decision: Decision): Promise<Answered | undefined> {
    const given = this.#given.get(id);
    if (isDeepStrictEqual(given, decision)) return undefined;
    if (given) throw tooLate();
    this.#given.set(id, decision);
    try {
      const answered = await this.#send(id, decision);
      setTimeout(() => this.#given.delete(id), REMEMBERED_MS).unref();
      return answered;
    } catch (error) {
      this.#given.delete(id);
      throw error;
    }
  }

  async #send(id: string, decision: Decision): Promise<Answered> {
    await this.parts.liveSessions.refresh();
    await this.refresh();
    const request = this.#open.find((each) => each.id === id);
    if (request && !fits(decision, request)) throw new Error(l10n.t('That is no answer to what was asked.'));
    if (!request || !(await request.answer?.(decision))) throw tooLate();
    return request;
  }

  async #relayed(
    found: Session,
    all: readonly Request[],
    calls: readonly ToolUse[],
  ): Promise<JoinedRequest[]> {
    if (found.activity?.state !== 'waiting') return [];
    const own = all.filter(({ sessionId }) => sessionId === found.id);
    const { forbidsAlways } = findTerminalAgent(found.home.agent)?.prompts ?? {};
    const isForbidden = own.some(({ always }) => always) && (await forbidsAlways?.(found.home.folder));
    return openRequests(own, calls, found.activeAt).flatMap((request) => {
      const { id, always, wordAnswer } = request;
      const ask = askOf(found, request);
      if (!ask) return [];
      return {
        id,
        ask,
        always: isForbidden || ask.kind === 'plan' || ask.kind === 'questions' ? undefined : always,
        takesReason: true,
        answer: (decision) => this.parts.relay.answer(id, wordAnswer(decision)),
      };
    });
  }

  /** From the transcript alone. A subagent's prompt shows as its parent's. */
  async #guess(
    found: Session,
    calls: readonly ToolUse[],
    subagents: readonly AgentState[],
  ): Promise<Prompt[]> {
    if (found.activity?.state === 'waiting' && found.activity.on === 'dialog') return [];
    const most = findTerminalAgent(found.home.agent)?.prompts?.tellsStartedCalls ? 1 : Infinity;
    const mayAsk = (all: readonly ToolUse[]): ToolUse[] =>
      all.filter(({ answeredAt, started }) => answeredAt === undefined && !started).slice(0, most);
    const candidates = mayAsk(calls);
    for (const child of subagents.flatMap(({ session }) => session ?? []))
      candidates.push(...mayAsk(await this.#callsOf(child)));
    const [ask, ...rivals] = candidates.flatMap((call) => askOf(found, call) ?? []);
    return ask ? [{ ask: rivals.length > 0 ? oneOf([ask, ...rivals]) : ask }] : [];
  }

  async #callsOf({ id, home, startedCalls: started }: Session): Promise<ToolUse[]> {
    const { history } = this.parts;
    const stored = await history.find(id, home).catch(() => undefined);
    return stored ? latestCalls(history.read(stored, { backwards: true }), started).catch(() => []) : [];
  }
}

function tooLate(): Error {
  return new Error(l10n.t('That prompt has been answered or withdrawn already. Your answer was not sent.'));
}

function askOf({ home }: Session, { tool, input }: Pick<ToolUse, 'tool' | 'input'>): Ask | undefined {
  return findTerminalAgent(home.agent)?.prompts?.askOf(tool, input);
}

function reportedBy({ home, requests = [], extrasFolder = '' }: Session): JoinedRequest[] {
  return requests.flatMap(({ id, details, canAnswer }) => {
    const offer = findTerminalAgent(home.agent)?.prompts?.offerOf?.(details);
    const answer = (decision: Decision): Promise<boolean> => sendAnswer(extrasFolder, id, decision);
    return offer ? { ...offer, id, answer: canAnswer ? answer : undefined } : [];
  });
}

function hasMovedOn(live: readonly LiveSession[], { sessionId, createdAt }: Request): boolean {
  return live.some(
    ({ id, activity, activeAt }) =>
      id === sessionId && activity?.state !== 'waiting' && activeAt > createdAt + LATE_STATUS_MS,
  );
}

/** With several calls, the files cannot tell the one that asks from those that run. */
function oneOf(asks: readonly Ask[]): Ask {
  return {
    kind: 'action',
    title: l10n.t('One of these {0}. Its terminal shows which.', asks.length),
    body: asks.map((ask) => linesOf(ask).join('\n')).join('\n\n'),
  };
}

function promptOf({ id, answer, ...offer }: JoinedRequest): Prompt {
  return answer ? { ...offer, request: id } : { ask: offer.ask };
}

function canBeShown({ ask }: Offer): boolean {
  return JSON.stringify(ask).length <= LARGEST_ASK;
}

function fits(decision: Decision, { ask, always, takesReason = false }: Offer): boolean {
  if (decision.kind === 'deny') return takesReason || decision.reason === '';
  if (decision.kind === 'always') return always !== undefined;
  return ask.kind === 'questions'
    ? decision.kind === 'answer' && decision.answers.length === ask.questions.length
    : decision.kind === 'allow';
}
