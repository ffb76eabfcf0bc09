// `send`, `needs`, `answer` and `wait`.
import { randomBytes } from 'node:crypto';
import type { Decision } from '../../../shared/attention';
import { Id } from '../../../shared/model';
import { findTerminalAgent } from '../../agents';
import { lastMessages } from '../../history/messages';
import { HOLDER_VARIABLE } from '../../holder/port';
import type { AgentState } from '../../sessions/state/agentState';
import { formatJson } from '../../system/json';
import { printable } from '../../system/printable';
import { ancestorsOf } from '../../system/processes';
import type { Machine } from '../machine';
import { print, warn, WrongUsage } from '../output';
import { readStandardInput } from '../standardInput';
import { ask } from './ask';
import { findAgent, findTerminalId } from './findTerminal';

interface Format {
  readonly json?: boolean;
}

/** A peer is looked for again after this long, since a window may have opened. */
const ROUND_MS = 20_000;

export async function send(machine: Machine, name: string, typed: string, { json }: Format): Promise<void> {
  const text = typed === '-' ? await readStandardInput() : typed;
  if (text.trim() === '') throw new WrongUsage('The text is blank.');
  const terminal = await findTerminalId(machine, name);
  const request = { terminal, text, id: randomBytes(6).toString('hex') };
  const { state, reason = '' } = await ask(machine, 'sendMessage', request, { terminalIds: [terminal] });
  if (state === 'held') {
    warn(`It is saved, and is sent once nothing holds it back. ${reason}`);
    process.exitCode = 1;
  }
  const words = { delivered: 'Delivered.\n', queued: 'Queued behind its turn.\n', held: '' };
  await print(json ? formatJson({ state }) : words[state]);
}

export async function listNeeds(machine: Machine, { json }: Format): Promise<void> {
  const needs = await ask(machine, 'listNeeds', {});
  if (json) return print(formatJson(needs.map(({ lines, ...need }) => need)));
  if (needs.length === 0) return print('No agent waits for you.\n');
  for (const { id, title, lines } of needs) {
    const body = lines.flatMap((line) => line.split(/\r?\n/)).map((line) => `  ${printable(line)}\n`);
    await print(`${printable(title)}: ${id ?? 'answer it in its terminal'}\n${body.join('')}`);
  }
}

export async function answer(
  machine: Machine,
  { id, verdict, text }: { readonly id: string; readonly verdict: string; readonly text: string | undefined },
  { json }: Format,
): Promise<void> {
  await refuseInsideOurAgent(machine);
  const request = id.trim();
  const need = Id.safeParse(request).success
    ? (await ask(machine, 'listNeeds', {})).find((each) => each.id === request)
    : undefined;
  if (!need) throw new Error(`No prompt with the id "${request}" is open. "ai-workspace needs" lists them.`);
  const decision = decisionFor(verdict, text, need.ask.kind === 'questions' ? need.lines.length : 0);
  const answered = await ask(machine, 'answerNeed', { request, decision }, { onlyOnce: true });
  await print(json ? formatJson(answered) : 'Answered.\n');
}

function decisionFor(verdict: string, text: string | undefined, questions: number): Decision {
  if (verdict === 'deny') return { kind: 'deny', reason: text ?? '' };
  if (questions === 0) {
    if (text !== undefined)
      throw new WrongUsage('Only a question or a denial takes a text. Nothing was answered.');
    return { kind: 'allow' };
  }
  const answers = (questions === 1 ? [text ?? ''] : (text ?? '').trim().split(/\r?\n/)).filter(
    (each) => each.trim() !== '',
  );
  if (answers.length !== questions)
    throw new WrongUsage(
      questions === 1
        ? 'It asks a question. Give the answer as the text.'
        : `It asks ${questions} questions. Give a line of text for each.`,
    );
  return { kind: 'answer', answers };
}

/** A guard against mistakes. An agent that means to can always get round it. */
export async function refuseInsideOurAgent(machine: Machine): Promise<void> {
  if (await isInsideOurAgent(machine))
    throw new Error(
      'An agent that AI Workspace has started cannot answer prompts. That is left to the user.',
    );
}

async function isInsideOurAgent({ processes, findLive }: Machine): Promise<boolean> {
  const { env } = process;
  if (env[HOLDER_VARIABLE] !== undefined) return true;
  const [ancestors, { states }] = await Promise.all([ancestorsOf(processes, process.pid), findLive()]);
  const runsUs = ({ session, agent }: AgentState): boolean =>
    session !== undefined &&
    // What a daemon runs does not descend from the agent's terminal.
    (env[findTerminalAgent(agent)?.sessionVariable ?? ''] === session.id ||
      (session.owner?.kind === 'interactive' && ancestors.includes(session.owner.pid)));
  return [...states.byTerminal.values()].some(runsUs);
}

export async function wait(
  machine: Machine,
  name: string,
  { timeout, json }: Format & { readonly timeout?: number },
): Promise<void> {
  const deadline = performance.now() + (timeout ?? Infinity) * 1000;
  const found = await findAgent(machine, name);
  const state = found.saved?.terminal.id ?? found.id;
  for (;;) {
    const ms = Math.round(Math.max(0, Math.min(ROUND_MS, deadline - performance.now())));
    const turn = await ask(machine, 'awaitTurn', { state, ms }, { terminalIds: [state] });
    if (!turn.isOver && performance.now() < deadline) continue;
    const { isOver, status, sessionId = found.sessionId, detail = '' } = turn;
    const failure = isOver ? turn.failure : `Its turn has not ended in ${timeout ?? 0} seconds.`;
    const lastReply = failure === undefined ? await lastReplyOf(machine, sessionId) : null;
    if (failure !== undefined) {
      warn(`${failure} ${detail}`.trim());
      process.exitCode = 1;
    } else if (!json && status !== 'idle')
      warn(`The status of "${found.title}" is ${status}. ${detail}`.trim());
    if (json) return print(formatJson({ status, lastReply }));
    const lines = lastReply?.split(/\r?\n/) ?? [];
    return print(lines.map((line) => `${printable(line.replaceAll('\t', '    '))}\n`).join(''));
  }
}

/** Null if it has said nothing since its last prompt. */
async function lastReplyOf({ history }: Machine, sessionId: string | undefined): Promise<string | null> {
  const stored = sessionId === undefined ? undefined : await history.find(sessionId);
  const [last] = stored ? await lastMessages(history, stored, 1) : [];
  return last && last.role !== 'user' ? last.text : null;
}
