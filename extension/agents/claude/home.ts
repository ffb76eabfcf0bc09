import { join } from 'node:path';
import { unlessMissing } from '../../system/errors';
import { isFolder, listFolder, readText } from '../../system/files';
import { tryParseJson } from '../../system/json';
import type { LogTail } from '../../system/jsonl';
import type { Processes } from '../../system/processes';
import type { AgentHome, LiveSession, Scan, SessionChoice, StoredConversation } from '../agent';
import { findInput } from '../inputs';
import { wasWrittenBy } from '../writer';
import { LiveSubagents } from './liveSubagents';
import { Input } from './records';
import {
  activityOf,
  givenNameOf,
  isOfAnotherMachine,
  lastReplyOf,
  loadedAtOf,
  ownerOf,
  RegistryRecord,
} from './registry';
import { readStoredConversation } from './storedConversation';
import { subagentFolder } from './subagents';
import { expectedTranscript, findTranscript, tailTranscript, type TranscriptState } from './transcript';

interface Running {
  readonly record: RegistryRecord;
  readonly tail: LogTail<TranscriptState>;
  readonly transcript: TranscriptState | undefined;
  readonly subagents: LiveSubagents;
}

const REGISTRY_NAME = /^\d+\.json$/;

export async function isClaudeHome(folder: string): Promise<boolean> {
  const registered = await listFolder(join(folder, 'sessions'));
  return registered.some((name) => REGISTRY_NAME.test(name)) || isFolder(join(folder, 'projects'));
}

/** The sessions that other machines have registered in these files, each with the time of its status. */
async function readElsewhere(registry: string, names: readonly string[]): Promise<[string, number][]> {
  const found: [string, number][] = [];
  for (const name of names) {
    const record = tryParseJson(RegistryRecord, (await readText(join(registry, name)).catch(() => '')) ?? '');
    if (record && isOfAnotherMachine(record))
      found.push([record.sessionId, record.statusUpdatedAt ?? record.startedAt]);
  }
  return found;
}

export class ClaudeHome implements AgentHome {
  /** By registry file name. */
  #running = new Map<string, Running>();

  constructor(
    private readonly folder: string,
    private readonly processes: Processes,
    private readonly platform: NodeJS.Platform,
  ) {}

  async scan(): Promise<Scan> {
    const registry = join(this.folder, 'sessions');
    const names = (await listFolder(registry)).filter((name) => REGISTRY_NAME.test(name));
    // In the order of the names, not of the answers, or each scan would look like a change.
    const entries = await Promise.all(
      names.map(async (name) => {
        const found = await this.#read(join(registry, name), Number.parseInt(name), this.#running.get(name));
        return found ? [[name, found] as const] : [];
      }),
    );
    this.#running = new Map(entries.flat());
    const elsewhere = await readElsewhere(
      registry,
      names.filter((name) => !this.#running.has(name)),
    );
    const all = [...this.#running.values()];
    const families = await Promise.all(all.map((each) => this.#withSubagents(each)));
    const busy = all.filter(({ record }) => record.status !== 'idle');
    return {
      sessions: families.flat(),
      elsewhere: Object.fromEntries(elsewhere),
      watch: [registry, ...all.map(({ tail }) => tail.file)],
      crowdedFolders: busy.map(({ subagents }) => subagents.folder),
    };
  }

  async findConversation(sessionId: string): Promise<StoredConversation | undefined> {
    const file = await findTranscript(this.folder, sessionId);
    return file === undefined ? undefined : unlessMissing(readStoredConversation(file));
  }

  async findInput(sessionId: string, marker: string, since: number): Promise<string | undefined> {
    const running = [...this.#running.values()].find(({ record }) => record.sessionId === sessionId);
    const file = running?.transcript ? running.tail.file : await findTranscript(this.folder, sessionId);
    return findInput(file, Input, marker, since);
  }

  /** Those that ran in a terminal at the last scan. */
  listChoices(): Promise<SessionChoice[]> {
    const inTerminals = [...this.#running.values()].filter(
      ({ record }) => ownerOf(record).kind === 'interactive',
    );
    return Promise.resolve(
      inTerminals.map(({ record, transcript }) => ({
        id: record.sessionId,
        cwd: record.cwd,
        title: record.name,
        activeAt: record.statusUpdatedAt ?? record.startedAt,
        recorded: transcript !== undefined,
      })),
    );
  }

  async #read(file: string, pid: number, before: Running | undefined): Promise<Running | undefined> {
    const process = await this.processes.find(pid);
    if (!process) return undefined;
    const text = await readText(file).catch(() => '');
    if (text === undefined) return undefined;
    // A file caught in mid-rewrite, or unreadable for now, keeps its last good value.
    const record = tryParseJson(RegistryRecord, text) ?? before?.record;
    if (!record || !wasWrittenBy(record, process, this.platform)) return undefined;
    // On Linux its start has proved it ours, even in a sandbox that has another machine id.
    if (this.platform !== 'linux' && isOfAnotherMachine(record)) return undefined;
    const tail = await this.#tailFor(record, before);
    const transcript = await tail.read().catch(() => before?.transcript);
    const folder = subagentFolder(tail.file);
    const subagents = before?.subagents.folder === folder ? before.subagents : new LiveSubagents(folder);
    return { record, tail, transcript, subagents };
  }

  /** Searches every project for a missing transcript, but only when the session has done something. */
  async #tailFor(record: RegistryRecord, before: Running | undefined): Promise<LogTail<TranscriptState>> {
    // A `/cd` takes the transcript along to the new folder's project.
    if (before?.record.sessionId === record.sessionId && before.record.cwd === record.cwd) {
      if (before.transcript || before.record.statusUpdatedAt === record.statusUpdatedAt) return before.tail;
    }
    const found = await findTranscript(this.folder, record.sessionId).catch(() => undefined);
    return tailTranscript(found ?? expectedTranscript(this.folder, record.cwd, record.sessionId));
  }

  async #withSubagents(running: Running): Promise<LiveSession[]> {
    const parent = this.#describe(running);
    return [parent, ...(await running.subagents.scan(parent).catch(() => []))];
  }

  #describe({ record, transcript }: Running): LiveSession {
    return {
      agent: 'claude',
      id: record.sessionId,
      homeFolder: this.folder,
      ...givenNameOf(record),
      owner: ownerOf(record),
      loadedAt: loadedAtOf(record),
      cwd: record.cwd,
      activity: activityOf(record, transcript),
      activeAt: record.statusUpdatedAt ?? record.startedAt,
      lastReply: lastReplyOf(transcript),
      startedCalls: record.status === 'waiting' ? transcript?.startedCalls : undefined,
      hasBackgroundJob: record.status === 'shell',
      conversation: transcript && { mode: transcript.mode },
    };
  }
}
