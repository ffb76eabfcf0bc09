// `--host`: the same command, run on a host.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import * as z from 'zod';
import { Connection, Unanswered } from '../../hosts/connection';
import { Doubts } from '../../hosts/once';
import type { AnswerOf } from '../../hosts/protocol';
import { transportTo } from '../../hosts/transport';
import { ourCommand } from '../../hosts/transport/scripts';
import { formatJson, parseJson } from '../../system/json';
import { printable } from '../../system/printable';
import { refuseInsideOurAgent } from '../driving/talking';
import { openMachine } from '../machine';
import { print, warn } from '../output';
import { readStandardInput } from '../standardInput';
import { terminalWidth } from '../table';
import { dataFolder, hostList, caller, reportError } from './caller';

export interface Forwarded {
  readonly host: string;
  /** The command's name, and its arguments without the options. */
  readonly name: string;
  readonly operands: readonly string[];
  /** All that was typed after `ai-workspace`. */
  readonly args: readonly string[];
  readonly json: boolean;
}

/** These must not be done twice. By name, what a message calls each. */
const ERRANDS: Readonly<Record<string, string>> = {
  send: 'Your message',
  answer: 'Your answer',
  new: 'Your new agent',
};
/** These only read, and so are ended there when their caller has gone. */
const READERS = ['sessions', 'workspaces', 'show', 'search', 'usage', 'needs', 'wait', 'doctor'];
const ERRAND_MS = 30 * 60_000;
const RECONNECT_TRIES = 4;
const RECONNECT_MS = 2000;

export async function forward({ host: typed, name, operands, args, json }: Forwarded): Promise<void> {
  const host = await hostList.find(typed);
  if (name === 'answer') await refuseInsideOurAgent(await openMachine([]));
  if (name === 'attach' && !process.stdin.isTTY) throw new Error('It can be attached only in a terminal.');
  const input = args.some((word) => /^(--[\w-]+=)?-$/.test(word)) ? await readStandardInput() : '';
  let connection = await Connection.open(host, caller);
  async function reconnect(): Promise<Connection | undefined> {
    connection.close();
    for (let tries = 0; tries < RECONNECT_TRIES && !connection.isOpen; tries++) {
      await delay(tries * RECONNECT_MS);
      connection = await Connection.open(host, caller).catch(() => connection);
    }
    return connection.isOpen ? connection : undefined;
  }

  try {
    const doubts = new Doubts(dataFolder, reportError);
    // What a window has sent is left to a window: nobody may be reading this, and its text would be lost.
    await doubts
      .settle(connection, ({ message }) => warn(message), { onlyCommands: true })
      .catch(reportError);
    if (name === 'attach') {
      await attach(connection, operands[0] ?? '', json);
      return;
    }
    const width = terminalWidth();
    const all = [...(width === undefined ? [] : [`--columns=${width}`]), ...withoutHost(args)];
    const argument = { args: all, input, endsWithCaller: READERS.includes(name) };
    const subject = ERRANDS[name];
    const ran = await (subject === undefined
      ? connection.ask('command', argument, { withinMs: Infinity })
      : doubts.doOnce(connection, { name: 'command', argument, subject, withinMs: ERRAND_MS }, reconnect));
    await show(ran, host, json);
  } catch (error) {
    if (!(error instanceof Unanswered) || READERS.includes(name)) throw error;
    throw new Error(`${error.message} The command may or may not have been carried out.`, { cause: error });
  } finally {
    connection.close();
  }
}

/** What follows `--` is an agent's. */
export function withoutHost(args: readonly string[]): string[] {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  return args.filter((word, at) => at >= end || !(/^--host(=|$)/.test(word) || args[at - 1] === '--host'));
}

async function show(
  { code, stdout, stderr }: AnswerOf<'command'>,
  host: string,
  json: boolean,
): Promise<void> {
  const linesOf = (text: string): string[] => (text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/));
  for (const line of linesOf(stderr)) warn(`${host}: ${line.replace(/^ai-workspace: /, '')}`);
  process.exitCode = code === 0 || code === 2 ? code : 1;
  if (!json || stdout === '')
    return print(
      linesOf(stdout)
        .map((line) => `${printable(line)}\n`)
        .join(''),
    );
  const parsed = parseJson(z.unknown(), stdout);
  if (!parsed.ok) throw new Error(`${host} has not answered in JSON. ${parsed.reason}`);
  await print(formatJson(markedWith(host, parsed.value)));
}

/** Each row gains its host, and so does an answer that is no list. */
function markedWith(host: string, value: unknown): unknown {
  const isRow = (each: unknown): each is object =>
    typeof each === 'object' && each !== null && !Array.isArray(each);
  const marked = (each: unknown): unknown => (isRow(each) ? { ...each, host } : each);
  if (Array.isArray(value)) return value.map(marked);
  const rows =
    isRow(value) && 'rows' in value && Array.isArray(value.rows) ? { rows: value.rows.map(marked) } : {};
  return isRow(value) ? { ...value, ...rows, host } : value;
}

async function attach(connection: Connection, name: string, json: boolean): Promise<void> {
  const { host } = connection;
  const { terminalId } = await connection.ask('findTerminal', { name });
  const program = await transportTo(host, caller).programFor(ourCommand('attach', terminalId), 'terminal');
  // With --json the screen goes to standard error, so that a script can read the result.
  const client = spawn(program.executable, program.args, { stdio: [0, json ? 2 : 1, 2] });
  await once(client, 'exit');
  process.exitCode = client.exitCode === 0 ? 0 : 1;
  if (json)
    await print(formatJson([{ ...(await connection.ask('findTerminal', { name: terminalId })), host }]));
}
