import type { CheckRow, DispatchRow } from '../../shared/teams';
import type { Message } from '../messages/messageFile';
import { endOf, shortened } from '../system/text';
import { checkRowOf } from './checks/row';

/** A dispatch, as a tool answers with it. */
export function forModel(row: DispatchRow): object {
  const { id, agent, state, delivered, detail } = row;
  return { dispatch_id: id, agent, state, delivered, detail, ...resultForModel(row) };
}

/** A task's result as one line of a message, in about `room` characters. It says what it leaves out. */
export function resultLine(task: Message, room: number, mostFiles = Infinity): string {
  const { id, toName, result, work } = task;
  const whole = {
    dispatch_id: id,
    agent: toName,
    ...resultForModel({ result, check: checkRowOf(task) }),
    ...work,
  };
  const all = result?.files ?? [];
  // The files go first, and then the texts.
  for (let [count, length] = [Math.min(all.length, mostFiles), Infinity]; ;) {
    const files = count < all.length && { files: all.slice(0, count), more_files: all.length - count };
    const line = JSON.stringify(
      { ...whole, ...files, ...(length < Infinity && { shortened: true }) },
      (key, value: unknown) =>
        typeof value === 'string' && PROSE.includes(key)
          ? (key === 'output' ? endOf : shortened)(value, length)
          : value,
    );
    if (line.length <= room || length < 20) return line;
    if (count > 0) count = Math.floor(count / 2);
    else length = Math.floor(Math.min(length * 0.7, room));
  }
}

const PROSE = ['summary', 'output', 'command', 'detail', 'uncommitted'];

/** A failed check overrules the worker's word, so that `outcome` alone never misleads. */
function resultForModel({ result, check }: Pick<DispatchRow, 'result' | 'check'>): object {
  const isOverruled = result?.outcome === 'succeeded' && check?.state === 'failed';
  return {
    ...result,
    ...(isOverruled && { outcome: 'failed', reported_outcome: result.outcome }),
    check: check && checkForModel(check),
  };
}

function checkForModel({ state, command, commit, detail, output, returns }: CheckRow): object {
  return { state, command, commit, detail, output, times_sent_back: returns || undefined };
}
