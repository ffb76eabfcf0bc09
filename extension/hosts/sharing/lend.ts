import type { Socket } from 'node:net';
import type { ReportError } from '../../system/errors';
import { parseJson } from '../../system/json';
import type { Connection } from '../connection';
import { lineOf } from '../greeting';
import { Outbox, type Source } from '../outbox';
import { Order, type Topic } from '../protocol';
import { readLines } from '../protocol/lines';

/** Speaks to another window as the host would, and passes on what it asks. Resolves when either has gone. */
export async function lend(connection: Connection, socket: Socket, reportError: ReportError): Promise<void> {
  const outbox = new Outbox(socket, reportError);
  const timeThere = (): number => Date.now() + connection.skewMs;

  const sourceOf =
    (topic: Topic) =>
    (onChange: () => void): Source => {
      let latest = '';
      const feed = connection.followText(topic, (text) => {
        latest = text;
        onChange();
      });
      return { ...feed, read: () => latest };
    };

  async function obey(order: Order): Promise<void> {
    if (order.type === 'ping') outbox.send({ type: 'pong', now: timeThere() });
    else if (order.type === 'leave') outbox.leave(order.id);
    else if (order.type === 'tell') await outbox.sourceOf(order.id)?.tell?.(order.intent);
    else if (order.type === 'follow') await outbox.open(order.id, Promise.resolve(sourceOf(order.topic)));
    else {
      const { id, name, argument, once } = order;
      outbox.answer(id, await connection.outcomeOf(name, argument, { once, withinMs: Infinity }));
    }
  }

  function onLine(line: string): void {
    const order = parseJson(Order, line);
    // With the end of its socket, the other window learns that nothing will be answered.
    if (order.ok) obey(order.value).catch(() => socket.destroy());
    else socket.destroy();
  }

  socket.write(lineOf({ ...connection.greeting, now: timeThere() }));
  await readLines(socket, onLine).catch(() => undefined);
  outbox.leaveAll();
}
