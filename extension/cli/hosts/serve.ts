// `serve`: this machine's end of a connection from another, on the standard streams that ssh gives it.
import { homedir } from 'node:os';
import * as l10n from '@vscode/l10n';
import { version } from '../../../package.json';
import type { Served } from '../../app/serving';
import type { Handlers } from '../../app/serving/requests';
import { reportError } from '../../background/log';
import { identityOf, lineOf, timeZone } from '../../hosts/greeting';
import {
  type Asked,
  Order,
  type Outcome,
  PING_MS,
  PROTOCOL,
  REQUESTS,
  type Topic,
} from '../../hosts/protocol';
import { Outbox } from '../../hosts/outbox';
import { readLines } from '../../hosts/protocol/lines';
import { messageOf } from '../../system/errors';
import { every } from '../../system/events';
import { parseJson, parseOrThrow } from '../../system/json';
import { dataFolderOf } from '../../system/paths';
import { variablesOfShell } from '../../system/shells/variables';
import { commandHandlers } from './commandHandlers';
import { Receipts } from './receipts';

/** sshd may take hours to find that a laptop was shut. */
const MOST_SILENT_PINGS = 6;

export async function serve(): Promise<void> {
  const { env, stdin, stdout, stderr } = process;
  // A request that has arrived is carried out, whether or not its answer can be sent.
  for (const stream of [stdout, stderr]) stream.removeAllListeners('error').on('error', () => undefined);
  process.on('unhandledRejection', reportError);
  // ssh has read none of the rc files that say where the agents and their folders are.
  Object.assign(env, await variablesOfShell(env, homedir()).catch(() => ({})));
  const dataFolder = dataFolderOf(env, homedir());

  const [outbox, receipts] = [new Outbox(stdout, reportError), new Receipts(dataFolder, reportError)];
  const hangUp = new AbortController();
  const ownHandlers: Partial<Handlers<Asked>> = {
    ...commandHandlers(hangUp.signal),
    settle: ({ once }) => receipts.settle(once),
  };
  let [working, silentPings] = [0, 0];
  let served: Promise<Served> | undefined;

  /** A command needs no app, so that starts with the first thing that does. */
  function app(translations?: Record<string, string>): Promise<Served> {
    if (translations) l10n.config({ contents: translations });
    return (served ??= import('../../background/peer')
      .then(({ startPeer }) => startPeer(() => !hangUp.signal.aborted || working > 0, translations))
      .then((started) => started.serve())
      .catch((error: unknown) => {
        reportError(error);
        stderr.write(`${messageOf(error)}\n`);
        process.exit(1);
      }));
  }

  async function outcomeOf(name: string, argument: unknown): Promise<Outcome> {
    try {
      if (!Object.hasOwn(REQUESTS, name)) throw new Error(`There is no request "${name}".`);
      const asked = name as Asked;
      const handlers: Partial<Handlers<Asked>> = asked in ownHandlers ? ownHandlers : (await app()).handlers;
      return { value: await handlers[asked]?.(parseOrThrow<unknown>(REQUESTS[asked][0], argument) as never) };
    } catch (error) {
      return { failure: messageOf(error) };
    }
  }

  async function obey(order: Order): Promise<void> {
    if (order.type === 'ping') outbox.send({ type: 'pong', now: Date.now() });
    else if (order.type === 'leave') outbox.leave(order.id);
    else if (order.type === 'tell') await outbox.sourceOf(order.id)?.tell?.(order.intent);
    else if (order.type === 'ask') await answer(order);
    else await follow(order.id, order.topic);
  }

  function follow(id: number, topic: Topic): Promise<void> {
    const started = app(topic.of === 'agents' ? topic.translations : undefined);
    return outbox.open(
      id,
      started.then((each) => (onChange) => each.sourceOf(topic, onChange)),
    );
  }

  async function answer({ id, name, argument, once }: Extract<Order, { type: 'ask' }>): Promise<void> {
    const work = (): Promise<Outcome> => outcomeOf(name, argument);
    working++;
    const outcome = await (once === undefined ? work() : receipts.once(once, work))
      .catch((error: unknown) => ({ failure: messageOf(error) }))
      .finally(() => working--);
    outbox.answer(id, outcome);
  }

  function onLine(line: string): void {
    const order = parseJson(Order, line);
    if (order.ok) obey(order.value).catch(reportError);
    else reportError(new Error(`An order could not be read. ${order.reason}`));
  }

  const greeting = {
    protocol: PROTOCOL,
    version,
    identity: identityOf(dataFolder),
    zone: timeZone(),
    now: Date.now(),
  };
  stdout.write(lineOf(greeting));
  const watching = every(PING_MS, () => ++silentPings > MOST_SILENT_PINGS && stdin.destroy());
  await readLines(stdin, onLine, () => (silentPings = 0)).catch(() => undefined);
  watching.dispose();
  outbox.leaveAll();
  hangUp.abort();
}
