import { NO_TOKENS } from '../../../shared/usage';
import { messageOf } from '../../system/errors';
import { readDatabase } from '../../system/sqlite';
import type { Listing, SpendingReader, Transcript } from '../archive';
import type { Findings, Pass } from '../findings';
import type { Reply, Spending } from '../spending';
import { folderOf } from './folder';
import { readMessages } from './messages';
import { activeAt, allTasks, findTask, isRunning, subagentsOf, transcriptsOf } from './tasks';

/** Bob's costs are left out: it bills in coins of its own, and its records name no unit. */
export class BobSpendingReader implements SpendingReader {
  constructor(private readonly file: string) {}

  async list(near?: Transcript): Promise<Listing> {
    const transcripts: Transcript[] = [];
    try {
      for await (const page of allTasks(this.file)) {
        const tasks = page.tasks.filter(({ id, parent_id }) => !near || [id, parent_id].includes(near.id));
        const found = await readDatabase(this.file, (snapshot) => transcriptsOf(snapshot, this.file, tasks));
        transcripts.push(...(found ?? []));
      }
      return { transcripts, problems: [] };
    } catch (error) {
      return { transcripts, problems: [messageOf(error)] };
    }
  }

  /** Bob rewrites its messages, so each pass starts over. */
  read({ id }: Transcript): Promise<Pass<Spending>> {
    return Promise.resolve({ goesOn: false, findings: this.#findingsIn(id) });
  }

  async *#findingsIn(id: string): AsyncGenerator<Findings<Spending>> {
    const replies = await this.#repliesOf(id);
    const task = await readDatabase(this.file, (snapshot) => findTask(snapshot, id));
    const place = task && {
      cwd: folderOf(task),
      parentId: task.task_type === 'subagent' ? task.parent_id : undefined,
    };
    yield { place, replies: replies.length > 0 ? replies : await this.#totalOf(id), costs: [], bookmark: {} };
  }

  async #repliesOf(id: string): Promise<Reply[]> {
    const task = await readDatabase(this.file, (snapshot) => findTask(snapshot, id));
    const replies: Reply[] = [];
    for await (const { at, position, data } of readMessages(this.file, id, { messagesOnly: true })) {
      const { spend, model = task?.env?.model, timestamp } = data._meta ?? {};
      const { input = 0, output = 0, cacheRead = 0, cacheWrite = 0 } = spend ?? {};
      if (input + output === 0) continue;
      const tokens = { input: Math.max(0, input - cacheRead - cacheWrite), output, cacheRead, cacheWrite };
      replies.push({ id: `${id} ${timestamp ?? position} ${input}`, at, model, ...tokens });
    }
    return replies;
  }

  /** Some versions keep only a total, which covers the subagents too. */
  async #totalOf(id: string): Promise<Reply[]> {
    const [task, subagents = []] =
      (await readDatabase(
        this.file,
        (snapshot) => [findTask(snapshot, id), subagentsOf(snapshot, id)] as const,
      )) ?? [];
    if (!task?.costs || isRunning(task) || task.task_type === 'subagent') return [];
    for (const subagent of subagents) if ((await this.#repliesOf(subagent)).length > 0) return [];
    const { input = 0, output = 0 } = task.costs;
    return input + output > 0
      ? [{ ...NO_TOKENS, id, at: activeAt(task), model: task.env?.model, input, output }]
      : [];
  }
}
