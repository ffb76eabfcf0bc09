import { isDeepStrictEqual } from 'node:util';
import * as l10n from '@vscode/l10n';
import type { Ask, Decision, Prompt } from '../../shared/attention';
import { findTerminalAgent, type LiveSession } from '../agents';
import type { History } from '../history/port';
import type { LiveSessions } from '../sessions/liveSessions';
import type { Session } from '../sessions/session';
import type { AgentState } from '../sessions/state/agentState';
import type { AgentStates } from '../sessions/state/agentStates';
import { Emitter } from '../system/events';
import { coalesce } from '../system/scheduling';
import { latestCalls, type ToolUse } from './calls';
import { openRequests } from './openRequests';
import type { Relay, Request } from './relay';

interface Parts {
  readonly relay: Relay;
  readonly liveSessions: Pick<LiveSessions, 'running' | 'refresh'>;
  readonly agentStates: Pick<AgentStates, 'current'>;
  readonly history: History;
}

export interface Answered {
  readonly sessionId: string;
  readonly ask: Ask;
}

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
  #open: readonly Request[] = [];
  /** By request id, what this window is sending or has just sent. */
  readonly #given = new Map<string, Decision>();

  constructor(private readonly parts: Parts) {}

  of(sessionId: string): readonly Prompt[] {
    return this.#bySession.get(sessionId) ?? [];
  }

  readonly refresh = coalesce(async () => {
    const { relay, liveSessions, agentStates } = this.parts;
    const requests = await relay.read();
    const bySession = new Map<string, Prompt[]>();
    const open: Request[] = [];
    for (const { status, session: found, subagents } of agentStates.current.bySession.values()) {
      if (status !== 'waiting' || !found) continue;
      const calls = await this.#callsOf(found);
      const own = requests.filter(({ sessionId }) => sessionId === found.id);
      const asked = found.activity?.state === 'waiting' ? openRequests(own, calls, found.activeAt) : [];
      open.push(...asked);
      const prompts =
        asked.length > 0
          ? asked.map((each) => ({ ask: askOf(found, each), request: each.id }))
          : await this.#guess(found, calls, subagents);
      bySession.set(
        found.id,
        prompts.flatMap(({ ask, ...rest }) =>
          ask && JSON.stringify(ask).length <= LARGEST_ASK ? { ask, ...rest } : [],
        ),
      );
    }
    for (const request of requests)
      if (hasMovedOn(liveSessions.running, request)) await relay.withdraw(request.id);
    this.#open = open;
    if (isDeepStrictEqual(bySession, this.#bySession)) return;
    this.#bySession = bySession;
    this.#changed.fire();
  });

  /** Answers that one request, through its own hook, or throws. Undefined for the same answer a second time. */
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
    const { relay, liveSessions } = this.parts;
    await liveSessions.refresh();
    await this.refresh();
    const request = this.#open.find((each) => each.id === id);
    const ask = request && this.of(request.sessionId).find((prompt) => prompt.request === id)?.ask;
    if (ask && !fits(decision, ask)) throw new Error(l10n.t('That is no answer to what was asked.'));
    if (!ask || !(await relay.answer(id, request.wordAnswer(decision)))) throw tooLate();
    return { sessionId: request.sessionId, ask };
  }

  /** From the transcript alone. A subagent's prompt shows as its parent's. */
  async #guess(
    found: Session,
    calls: readonly ToolUse[],
    subagents: readonly AgentState[],
  ): Promise<{ ask: Ask | undefined }[]> {
    if (found.activity?.state === 'waiting' && found.activity.on === 'dialog') return [];
    const isOpen = ({ answeredAt, started }: ToolUse): boolean => answeredAt === undefined && !started;
    const ofSubagents: ToolUse[] = [];
    for (const child of subagents.flatMap(({ session }) => session ?? [])) {
      ofSubagents.push(...(await this.#callsOf(child)).filter(isOpen).slice(0, 1));
    }
    const [call, rival] = [...calls.filter(isOpen).slice(0, 1), ...ofSubagents];
    // With several, the files cannot tell the one that asks from those that run.
    return call && !rival ? [{ ask: askOf(found, call) }] : [];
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

function hasMovedOn(live: readonly LiveSession[], { sessionId, createdAt }: Request): boolean {
  return live.some(
    ({ id, activity, activeAt }) =>
      id === sessionId && activity?.state !== 'waiting' && activeAt > createdAt + LATE_STATUS_MS,
  );
}

function fits(decision: Decision, ask: Ask): boolean {
  if (decision.kind === 'deny') return true;
  return ask.kind === 'questions'
    ? decision.kind === 'answer' && decision.answers.length === ask.questions.length
    : decision.kind === 'allow';
}
