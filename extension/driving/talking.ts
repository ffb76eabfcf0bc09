import { setTimeout as delay } from 'node:timers/promises';
import { linesOf } from '../attention/answerRecord';
import type { Attention } from '../attention/attention';
import { replierOf } from '../attention/replyActions';
import type { HeldAgents } from '../keepAlive/heldAgents';
import { type Message, withoutWaiting } from '../messages/messageFile';
import type { LiveSessions } from '../sessions/liveSessions';
import type { AgentState } from '../sessions/state/agentState';
import { action, type Actions } from '../system/action';
import { type AnswerOf, REQUESTS } from './protocol';
import { failureOfWait, isTurnOver } from './turnEnd';

type Parts = Parameters<typeof replierOf>[0] & {
  readonly liveSessions: LiveSessions;
  readonly heldAgents: Pick<HeldAgents, 'review'>;
  readonly attention: Attention;
};

const LOOK_MS = 100;
/** A status can flicker between two turns. */
const SETTLE_MS = 400;
/** A sleeper has to start first. */
const DELIVERY_MS = 100_000;
/** Its status says that it waits a moment before its hook says for what. */
const PROMPT_MS = 2000;

/** Messages, prompts and turns, for the command line. */
export function talkingActions(parts: Parts): Actions {
  const { store, agentStates, liveSessions, heldAgents, attention, messageFiles } = parts;
  const { whyNoReply, send } = replierOf(parts);

  /** A peer that has just been started for this request has read nothing yet. */
  async function catchUp(): Promise<void> {
    await store.reload();
    await heldAgents.review();
    await liveSessions.refresh();
  }

  async function messagesTo({ saved }: AgentState): Promise<Message[]> {
    const all = saved ? (await messageFiles.read(saved.workspace.id)).messages : [];
    return withoutWaiting(all.filter(({ to }) => to === saved?.terminal.id));
  }

  /** Undefined while it is still on its way to an agent that can take it. */
  function deliveryOf(
    message: Message | undefined,
    { phase }: AgentState,
  ): AnswerOf<'sendMessage'> | undefined {
    const { state, reason } = message ?? {};
    if (state === 'delivered' || state === 'done') return { state: 'delivered' };
    if (state !== 'queued' && state !== 'sent')
      throw new Error(`It was not delivered. ${reason ?? ''}`.trim());
    if (state === 'sent') return undefined;
    if (reason !== undefined) return { state: 'held', reason };
    if (phase === 'gone') return { state: 'held', reason: 'The agent has stopped.' };
    return phase === 'working' || phase === 'waiting' ? { state: 'queued' } : undefined;
  }

  function needsOf(state: AgentState): AnswerOf<'listNeeds'> {
    const { agent = null, sessionId = null, saved, title, detail = '', status } = state;
    const known = { agent, sessionId, terminalId: saved?.terminal.id ?? null, title };
    const prompts = attention.promptsOf(state);
    if (prompts.length === 0)
      return [
        {
          id: null,
          ...known,
          ask: { kind: status === 'limited' ? 'limit' : 'other', title: detail },
          lines: [detail],
        },
      ];
    return prompts.map(({ request = null, ask }) => ({
      id: request,
      ...known,
      ask: { ...ask },
      lines: linesOf(ask),
    }));
  }

  return {
    sendMessage: action({
      viaSocket: true,
      argument: REQUESTS.sendMessage,
      async run({ terminal, id, text }): Promise<AnswerOf<'sendMessage'>> {
        await catchUp();
        const current = (): AgentState & Required<Pick<AgentState, 'saved'>> => {
          const state = agentStates.ofTerminal(terminal);
          if (!state?.saved) throw new Error('That terminal is no longer in a workspace.');
          return { ...state, saved: state.saved };
        };
        const find = async (): Promise<Message | undefined> =>
          (await messagesTo(current())).find((each) => each.id === id);
        if (!(await find())) {
          const problem = await whyNoReply(current().saved);
          if (problem !== undefined) throw new Error(`Nothing was sent. ${problem}`);
          await send(current().saved, text, id);
        }
        for (const deadline = performance.now() + DELIVERY_MS; performance.now() < deadline;) {
          const delivery = deliveryOf(await find(), current());
          if (delivery) return delivery;
          await delay(LOOK_MS);
        }
        return { state: 'held', reason: 'The agent has not taken it yet.' };
      },
    }),

    listNeeds: action({
      viaSocket: true,
      argument: REQUESTS.listNeeds,
      async run(): Promise<AnswerOf<'listNeeds'>> {
        await catchUp();
        const isEarly = (state: AgentState): boolean =>
          Math.abs(Date.now() - state.since) < PROMPT_MS &&
          !attention.promptsOf(state).some(({ request }) => request);
        await attention.rescan();
        while (attention.waiting.some(isEarly)) {
          await delay(LOOK_MS);
          await attention.rescan();
        }
        return attention.waiting.flatMap(needsOf);
      },
    }),

    /** No command, so that no other extension can allow anything. */
    answerNeed: action({
      viaSocket: true,
      argument: REQUESTS.answerNeed,
      async run({ request, decision }): Promise<AnswerOf<'answerNeed'>> {
        await catchUp();
        await attention.rescan();
        const asks = (state: AgentState): boolean =>
          attention.promptsOf(state).some((each) => each.request === request);
        const asker = attention.waiting.find(asks);
        if (!asker) throw new Error(`No prompt with the id "${request}" is open. Your answer was not sent.`);
        await attention.answer(request, decision);
        // Or a `wait` that follows could find it still at this prompt.
        const isStillAtIt = (): boolean =>
          attention.waiting.some(({ id, since }) => id === asker.id && since === asker.since);
        for (const deadline = performance.now() + PROMPT_MS; isStillAtIt() && performance.now() < deadline;)
          await delay(LOOK_MS);
        return { answered: true };
      },
    }),

    /** `state` is a terminal's id or a session's. */
    awaitTurn: action({
      viaSocket: true,
      argument: REQUESTS.awaitTurn,
      async run({ state: id, ms }): Promise<AnswerOf<'awaitTurn'>> {
        const deadline = performance.now() + ms;
        await catchUp();
        for (let overSince: number | undefined; ;) {
          const state = agentStates.ofTerminal(id) ?? agentStates.ofSession(id);
          if (!state) return { isOver: true, status: 'closed', failure: 'It is not running.' };
          const { status, sessionId, detail } = state;
          // A turn can take hours, and no message matters before its end.
          const [now, messages] = [
            performance.now(),
            state.phase === 'working' ? [] : await messagesTo(state),
          ];
          overSince = isTurnOver(state, messages, Date.now()) ? (overSince ?? now) : undefined;
          if (overSince === undefined && now >= deadline) return { isOver: false, status, sessionId };
          if (overSince !== undefined && now - overSince >= SETTLE_MS)
            return { isOver: true, status, sessionId, detail, failure: failureOfWait(state, messages) };
          await delay(LOOK_MS);
        }
      },
    }),
  };
}
