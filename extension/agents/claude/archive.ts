import { join, sep } from 'node:path';
import { messageOf } from '../../system/errors';
import { listFolder } from '../../system/files';
import { paced } from '../../system/pace';
import { coalesce } from '../../system/scheduling';
import type {
  Archive,
  DeedFollower,
  Entry,
  Label,
  Listing,
  LiveRecords,
  Progress,
  ReadOptions,
  SpendingReader,
  Transcript,
} from '../archive';
import type { Fields } from '../fields';
import type { Bookmark, Pass } from '../findings';
import { inferLive, readEntries, statTranscript, unansweredCall } from '../logs';
import { Found, type Sifter, siftLog } from '../sifting';
import { titleFrom } from '../words';
import type { Detail } from '../deeds';
import { DroppedRecords } from '../droppedRecords';
import { Labels } from './labels';
import { PromptHistory } from './promptHistory';
import { formatOf } from './records';
import { RecordTree, UUID_KEY } from './recordTree';
import { findSubagent } from './sideFolder';
import { ClaudeSifter } from './sifter';
import { listSubagents, parentIdOf, readMeta, subagentFolder } from './subagents';
import { lastUsage } from './usage';

/** Old versions put subagents' files, named `agent-…`, among the conversations. */
const CONVERSATION_NAME = /^(?!agent-|\.)(.+)\.jsonl$/;

const FILES_PER_PACE = 50;

export class ClaudeArchive implements Archive {
  readonly #dropped = new DroppedRecords(() => new RecordTree(), UUID_KEY);
  readonly #labels = new Labels();
  readonly #prompts: PromptHistory;
  /** The transcripts that had no folder beside them at the last walk, and so no subagents. */
  #alone: ReadonlySet<string> = new Set();

  constructor(private readonly folder: string) {
    this.#prompts = new PromptHistory(join(folder, 'history.jsonl'));
  }

  async list(): Promise<Listing> {
    const { folders, problems: unlisted } = await this.#walk();
    const transcripts: Transcript[] = [];
    const problems = [...unlisted];
    const pace = paced();
    for (const [id, holding] of folders) {
      transcripts.push(...copiesOf(id, holding, (error) => problems.push(messageOf(error))));
      if (transcripts.length % FILES_PER_PACE === 0) await pace();
    }
    return { transcripts, problems };
  }

  async find(id: string): Promise<Transcript | undefined> {
    const copies = copiesOf(id, (await this.#walk()).folders.get(id) ?? []);
    const [newest] = copies.sort((a, b) => b.modifiedAt - a.modifiedAt);
    // The newest parents come first, since it is usually a live subagent that is asked for.
    const parents = async (): Promise<Transcript[]> =>
      (await this.list()).transcripts.toSorted((a, b) => b.modifiedAt - a.modifiedAt);
    return newest ?? (await findSubagent(id, parents))?.transcript;
  }

  restat({ id, file }: Transcript): Promise<Transcript | undefined> {
    return Promise.resolve(statTranscript(id, file));
  }

  async label(transcript: Transcript): Promise<Label> {
    const { file } = transcript;
    const parentId = parentIdOf(file);
    const label = await this.#labels.of(transcript, parentId !== undefined);
    if (parentId === undefined) return label;
    return {
      ...label,
      parentId,
      isSubagent: true,
      title: titleFrom((await readMeta(file)).description, label.title),
    };
  }

  async progress(transcript: Transcript): Promise<Progress> {
    const { file } = transcript;
    const doing = await unansweredCall(this.read(transcript, { backwards: true, asWritten: true }));
    return { ...(await lastUsage(file, parentIdOf(file) !== undefined)), doing };
  }

  read({ file }: Transcript, reading: ReadOptions): AsyncIterable<Entry> {
    const format = formatOf({ ...reading, isSubagent: parentIdOf(file) !== undefined });
    return readEntries([{ file, start: 0 }], reading, format, this.#dropped.finderFor(file));
  }

  sift({ id, file }: Transcript, bookmark: Bookmark | undefined): Promise<Pass> {
    const makeSifter = (memory: Fields): Sifter =>
      new ClaudeSifter(memory, id, parentIdOf(file) !== undefined);
    return Promise.resolve(siftLog([{ file, start: 0 }], '', bookmark, new Found(), makeSifter));
  }

  subagentsOf({ id, file }: Transcript): readonly Transcript[] {
    return this.#alone.has(file) ? [] : listSubagents(subagentFolder(file), id);
  }

  async readSpending(): Promise<SpendingReader> {
    return new (await import('./spending/reader')).ClaudeSpendingReader(this.folder);
  }

  async followDeeds({ id }: Transcript, detail: Detail): Promise<DeedFollower> {
    return new (await import('./work/follower')).ClaudeDeedFollower(this.folder, id, detail);
  }

  promptTimes(): Promise<ReadonlyMap<string, number>> {
    return this.#prompts.read();
  }

  scanLive(now: number, list: () => Promise<Listing>): Promise<LiveRecords> {
    return inferLive(this, list, join(this.folder, 'sessions'), now);
  }

  /** The project folders that hold each conversation, by its id. Those who ask together share one walk. */
  readonly #walk = coalesce(async () => {
    const folders = new Map<string, string[]>();
    const problems: string[] = [];
    const note = (error: unknown): [] => (problems.push(messageOf(error)), []);
    const alone = new Set<string>();
    const projects = join(this.folder, 'projects');
    for (const project of await listFolder(projects).catch(note)) {
      const folder = join(projects, project);
      const names = new Set(await listFolder(folder).catch(note));
      for (const name of names) {
        const id = CONVERSATION_NAME.exec(name)?.[1];
        if (id === undefined) continue;
        folders.set(id, [...(folders.get(id) ?? []), folder]);
        if (!names.has(id)) alone.add(folder + sep + name);
      }
    }
    this.#alone = alone;
    return { folders, problems };
  });
}

function copiesOf(id: string, folders: readonly string[], onError?: (error: unknown) => void): Transcript[] {
  return folders.flatMap((folder) => {
    try {
      return statTranscript(id, `${folder}${sep}${id}.jsonl`) ?? [];
    } catch (error) {
      onError?.(error);
      return [];
    }
  });
}
