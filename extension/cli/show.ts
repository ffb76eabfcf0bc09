import type { SpokenMessage } from '../../shared/sessions';
import { allTokensIn, totalOf } from '../../shared/usage';
import { agentOf } from '../agents';
import { lastMessages } from '../history/messages';
import type { History, StoredSession } from '../history/port';
import { piecesOf } from '../system/pieces';
import { printable } from '../system/printable';
import { findSession } from './findSession';
import type { Machine } from './machine';
import { formatTime, print, warn } from './output';
import { type SessionJson, statusInWords } from './rows';
import { formatTable } from './table';

export interface ShowOptions {
  readonly last?: number;
  readonly json?: boolean;
}

/** `input` is all that was sent, whatever part the prompt cache had in it. */
interface Tokens {
  readonly input: number;
  readonly output: number;
}

type Messages = AsyncIterable<SpokenMessage> | Iterable<SpokenMessage>;

export async function showSession(
  machine: Machine,
  typed: string,
  { last, json }: ShowOptions,
): Promise<void> {
  const { history } = machine;
  const { row, stored } = await findSession(machine, await machine.findLive(), typed.trim());
  const tokens = stored ? await tokensOf(history, stored) : { input: 0, output: 0 };
  const messages = stored ? await messagesOf(history, stored, last) : [];
  await (json ? printAsJson : printAsText)(row, tokens, messages);
}

async function tokensOf(history: History, near: StoredSession): Promise<Tokens> {
  const spans = [{ since: 0, step: 'month', sessionId: near.transcript.id }] as const;
  const { cells, problems } = await history.countUsage({ spans, near });
  problems.forEach(warn);
  const total = totalOf(cells.flat());
  return { input: allTokensIn(total) - total.output, output: total.output };
}

async function messagesOf(
  history: History,
  session: StoredSession,
  last: number | undefined,
): Promise<Messages> {
  return last === undefined ? everyMessage(history, session) : lastMessages(history, session, last, warn);
}

async function* everyMessage(history: History, session: StoredSession): AsyncGenerator<SpokenMessage> {
  for await (const entry of history.read(session, { messagesOnly: true })) {
    if (entry.kind === 'message') yield { role: entry.role, text: entry.text };
    else if ('leftOut' in entry) warn(entry.text);
  }
}

/** The messages follow the other fields as they are read, so that none has to be held. */
async function printAsJson(row: SessionJson, tokens: Tokens, messages: Messages): Promise<void> {
  await print(`${JSON.stringify({ ...row, tokens }).slice(0, -1)},"messages":[`);
  let comma = '';
  for await (const { role, text } of messages) {
    await print(`${comma}\n  {"role":"${role}","text":"`);
    for (const piece of piecesOf(text)) await print(JSON.stringify(piece).slice(1, -1));
    await print('"}');
    comma = ',';
  }
  await print(comma ? '\n]}\n' : ']}\n');
}

async function printAsText(row: SessionJson, { input, output }: Tokens, messages: Messages): Promise<void> {
  const { label } = agentOf(row.agent);
  await print(
    formatTable([
      ['Title', row.title ?? ''],
      ['Session', `${label} ${row.id}`],
      ['Folder', row.cwd ?? ''],
      ['Status', statusInWords(row)],
      ['Updated', formatTime(row.updatedAt)],
      ['Tokens', `${input} in, ${output} out`],
    ]),
  );
  for await (const { role, text } of messages) {
    await print(`\n${role === 'user' ? 'You' : label}\n  `);
    for (const piece of piecesOf(text)) {
      const lines = piece.split(/\r?\n/).map((line) => printable(line.replaceAll('\t', '    ')));
      await print(lines.join('\n  ').replace(/\n +(?=\n)/g, '\n'));
    }
    await print('\n');
  }
}
