import { join } from 'node:path';
import { messageOf } from '../../system/errors';
import { readDatabase } from '../../system/sqlite';
import type { Activity } from '../activity';
import type {
  Archive,
  DeedFollower,
  Entry,
  Label,
  Listing,
  LiveRecords,
  Progress,
  ReadOptions,
  RecordedSession,
  SpendingReader,
  Transcript,
} from '../archive';
import type { Pass } from '../findings';
import { titleFrom } from '../words';
import type { Deed, Deeds } from '../deeds';
import { findingsIn } from '../entryFindings';
import { folderOf } from './folder';
import { entriesOf, type MessageData, typedText } from './message';
import { readMessages } from './messages';
import { awaitsApproval, describeStep } from './step';
import {
  activeAt,
  findTask,
  isRunning,
  shownTasks,
  subagentsOf,
  type Task,
  type TaskHead,
  transcriptsOf,
} from './tasks';

/** Bob does not record which task is on screen, so a finished one counts as open for this long. */
const FINISHED_IS_LIVE_MS = 2 * 60 * 60 * 1000;

export function databaseIn(folder: string): string {
  return join(folder, 'db', 'bob.db');
}

export class BobArchive implements Archive {
  readonly #file: string;

  constructor(folder: string) {
    this.#file = databaseIn(folder);
  }

  async list(): Promise<Listing> {
    const transcripts: Transcript[] = [];
    try {
      for await (const page of shownTasks(this.#file)) {
        const tasks = page.filter(({ task_type }) => task_type !== 'subagent');
        const found = await readDatabase(this.#file, (snapshot) =>
          transcriptsOf(snapshot, this.#file, tasks),
        );
        transcripts.push(...(found ?? []));
      }
      return { transcripts, problems: [] };
    } catch (error) {
      return { transcripts, problems: [messageOf(error)] };
    }
  }

  find(id: string): Promise<Transcript | undefined> {
    return readDatabase(this.#file, (snapshot) => {
      const task = findTask(snapshot, id);
      return task && transcriptsOf(snapshot, this.#file, [task])[0];
    });
  }

  restat({ id }: Transcript): Promise<Transcript | undefined> {
    return this.find(id);
  }

  async label({ id }: Transcript): Promise<Label> {
    const task = await this.#task(id);
    if (!task) return {};
    const title = titleFrom(...[task.title, task.first_message].map((text = '') => typedText(text)));
    return {
      title,
      cwd: folderOf(task),
      branch: task.git_branch,
      parentId: task.parent_id,
      isSubagent: task.task_type === 'subagent',
    };
  }

  async progress({ id }: Transcript): Promise<Progress> {
    const task = await this.#task(id);
    if (!task) return {};
    const reply = await this.#lastPaidReply(id);
    const used = task.costs?.contextTokens ?? reply?.spend?.contextTokens ?? reply?.spend?.input;
    return {
      model: reply?.model ?? task.env?.model,
      context: used ? { used } : undefined,
      doing: isRunning(task) ? await describeStep(this.#file, id) : undefined,
    };
  }

  async *read({ id }: Transcript, reading: ReadOptions): AsyncIterable<Entry> {
    const { from, backwards, messagesOnly, detailed } = reading;
    const isBeyond = ({ position }: Entry): boolean =>
      from === undefined || (backwards ? position < from : position > from);
    for await (const message of readMessages(this.#file, id, reading)) {
      const entries = entriesOf(message, detailed).filter(
        (entry) => isBeyond(entry) && (!messagesOnly || entry.kind === 'message'),
      );
      yield* backwards ? entries.reverse() : entries;
    }
  }

  /** Bob rewrites its messages, so each pass starts over. */
  async sift(transcript: Transcript): Promise<Pass> {
    const { cwd } = await this.label(transcript);
    return { goesOn: false, findings: findingsIn(this.read(transcript, { detailed: true }), cwd) };
  }

  async followDeeds(): Promise<DeedFollower> {
    const { deedsIn } = await import('./deeds');
    let last: { readonly stamp: string; readonly deeds: Deeds } | undefined;
    const read: DeedFollower['read'] = async (transcript, thorough) => {
      if (!thorough && last?.stamp === transcript.stamp) return last.deeds;
      const { cwd } = await this.label(transcript);
      const subagents = await readDatabase(this.#file, (snapshot) => subagentsOf(snapshot, transcript.id));
      const all: Deed[][] = [];
      for (const id of [transcript.id, ...(subagents ?? [])])
        all.push(await deedsIn(this.read({ ...transcript, id }, { detailed: true }), id, cwd));
      const [own = [], ...ofSubagents] = all;
      last = { stamp: transcript.stamp, deeds: { own, ofSubagents, problems: [] } };
      return last.deeds;
    };
    return { read };
  }

  async readSpending(): Promise<SpendingReader> {
    return new (await import('./spending')).BobSpendingReader(this.#file);
  }

  async scanLive(now: number): Promise<LiveRecords> {
    const sessions: RecordedSession[] = [];
    for await (const page of shownTasks(this.#file)) {
      for (const task of page) {
        if (!isRunning(task) && now - activeAt(task) > FINISHED_IS_LIVE_MS) continue;
        const activity = await this.#activityOf(task);
        sessions.push({ id: task.id, activity, activeAt: activeAt(task), inferred: false });
      }
    }
    // Not their folder: the -shm file changes with other programs' reading too.
    return { sessions, watch: [this.#file, `${this.#file}-wal`] };
  }

  async #activityOf(task: TaskHead): Promise<Activity> {
    if (!isRunning(task)) return { state: 'idle' };
    return (await awaitsApproval(this.#file, task.id))
      ? { state: 'waiting', on: 'permission' }
      : { state: 'working' };
  }

  #task(id: string): Promise<Task | undefined> {
    return readDatabase(this.#file, (snapshot) => findTask(snapshot, id));
  }

  async #lastPaidReply(id: string): Promise<MessageData['_meta']> {
    for await (const { data } of readMessages(this.#file, id, { backwards: true, messagesOnly: true })) {
      if (data._meta?.spend) return data._meta;
    }
    return undefined;
  }
}
