import { readFileSync, renameSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Decision } from '../../../shared/attention';
import { thisMachine } from '../../system/thisMachine';
import { HangUps } from './hangUps';
import { Mailbox, quietly, type Taker } from './mailbox';
import { writePrivateFile } from './privateFile';
import { type PluginSettings, SETTINGS_FILE } from './protocol';
import type { Report, Shown } from './report';

// Runs inside the agent: the part that all our plugins share.

export type ReportedActivity = NonNullable<Shown['activity']>;
export type Facts = Pick<
  Shown,
  'cwd' | 'name' | 'recorded' | 'mode' | 'lastReply' | 'hasBackgroundJob' | 'args'
>;

export interface Asked {
  readonly on: 'permission' | 'question' | 'dialog';
  /** Without them, the dashboard shows only that it waits. */
  readonly details?: unknown;
  /** True once the agent has taken it. Absent where only its terminal can answer. */
  readonly answer?: (decision: Decision) => Promise<boolean>;
}

const MOST_LEFT = 20;
/** More than any view shows of a reply. */
const REPLY_END_LENGTH = 2000;
/** Windows refuses to replace a file while another program reads it. */
const WRITE_AGAIN_MS = 100;
const MOST_ATTEMPTS = 50;
/** An agent that is ending may stop its turn just before it unloads its plugins. */
const STOP_BEFORE_UNLOAD_MS = 1000;

/** `pluginUrl` is the plugin's `import.meta.url`. */
export function settingsBeside(pluginUrl: string): PluginSettings {
  const file = join(dirname(fileURLToPath(pluginUrl)), SETTINGS_FILE);
  return JSON.parse(readFileSync(file, 'utf8')) as PluginSettings;
}

/** Tells the windows what one agent shows and does, and brings it their messages and answers. */
export class Reporter {
  readonly homeFolder: string;
  readonly #writer = { pid: process.pid, startedAt: Date.now(), procStart: quietly(procStart) };
  readonly #name = `${this.#writer.pid}-${this.#writer.startedAt}`;
  readonly #mailbox: Mailbox | undefined;
  readonly #hangUps: HangUps;
  #hungUpAt = 0;
  #session: (Facts & Pick<Shown, 'id' | 'loadedAt' | 'turnStartedAt'>) | undefined;
  /** What it does when it asks nothing. */
  #doing: ReportedActivity | undefined;
  readonly #asked = new Map<string, Asked>();
  #left: (readonly [string, number])[] = [];
  #status = { text: '', since: 0 };
  #written = '';
  #isDue = false;

  /** `deliver` starts a turn with a message, and leaves the user's draft alone. */
  constructor(
    private readonly settings: PluginSettings,
    private readonly deliver: (text: string) => unknown,
    private readonly agentPid = process.pid,
  ) {
    const chosen = process.env[settings.homeVariable]?.replace(/^~(?=$|[\\/])/, () => homedir());
    this.homeFolder = resolve(chosen || settings.defaultHome);
    this.#hangUps = new HangUps(settings.reportsFolder);
    this.#mailbox = quietly(() => new Mailbox(settings.extrasFolder, this.#taker));
  }

  get shownId(): string | undefined {
    return this.#session?.id;
  }

  /** The conversation on its screen is now this one. */
  show(id: string, facts: Facts, doing: ReportedActivity): void {
    this.leave();
    this.#session = { ...facts, id, loadedAt: Date.now() };
    this.#doing = doing;
    this.#hungUpAt = this.#hangUps.timeOf(id);
  }

  /** Whether an earlier process ended while it ran the turn that was prompted then. */
  wasEndedInTurn(promptedAt: number): boolean {
    return this.#hungUpAt >= promptedAt;
  }

  /** It shows none. */
  leave(): void {
    if (this.#session) this.#left = [...this.#left.slice(-MOST_LEFT), [this.#session.id, Date.now()]];
    this.#session = undefined;
    this.#asked.clear();
    this.#changed();
  }

  note(facts: Partial<Facts>): void {
    this.#session &&= { ...this.#session, ...facts };
    this.#changed();
  }

  does(doing: ReportedActivity): void {
    if (this.#session && doing.state === 'working' && this.#doing?.state !== 'working') {
      this.#session = { ...this.#session, turnStartedAt: Date.now(), lastReply: undefined };
      this.#hangUps.forget(this.#session.id);
    }
    this.#doing = doing;
    this.#changed();
  }

  /** It waits until each request has been settled. */
  asks(key: string, asked: Asked): void {
    this.#asked.set(`${this.#name}-${key}`, asked);
    this.#changed();
  }

  settled(key: string): void {
    this.#asked.delete(`${this.#name}-${key}`);
    this.#changed();
  }

  /** As the plugin is unloaded. */
  close(): void {
    const doing = this.#doing;
    const stoppedAt = (doing?.state === 'idle' && doing.stoppedAt) || 0;
    const isInTurn = doing?.state === 'working' || Date.now() - stoppedAt < STOP_BEFORE_UNLOAD_MS;
    if (this.#session && isInTurn) this.#hangUps.note(this.#session.id);
    this.#mailbox?.close();
    this.leave();
    this.#write();
  }

  readonly #taker: Taker = (letter) => {
    if (letter.kind === 'answer')
      return letter.request.startsWith(`${this.#name}-`)
        ? () => this.#asked.get(letter.request)?.answer?.(letter.decision)
        : undefined;
    // While it lies in the mailbox, a message can still be taken back.
    const state = this.#activity?.state;
    const isAtRest = state === 'idle' || state === 'error';
    return isAtRest && letter.sessionId === this.shownId ? () => this.deliver(letter.text) : undefined;
  };

  get #activity(): ReportedActivity | undefined {
    const [first] = this.#asked.values();
    return first ? { state: 'waiting', on: first.on } : this.#doing;
  }

  /** The changes of one event are written together. */
  #changed(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    queueMicrotask(() => {
      this.#isDue = false;
      this.#write();
      this.#mailbox?.look();
    });
  }

  #write(attempt = 1): void {
    const file = join(this.settings.reportsFolder, `${this.#name}.json`);
    try {
      const text = JSON.stringify(this.#report());
      if (text === this.#written) return;
      writePrivateFile(`${file}.part`, text);
      renameSync(`${file}.part`, file);
      this.#written = text;
    } catch {
      if (attempt < MOST_ATTEMPTS) setTimeout(() => this.#write(attempt + 1), WRITE_AGAIN_MS).unref();
    }
  }

  #report(): Report {
    const [session, activity] = [this.#session, this.#activity];
    const text = JSON.stringify([session?.loadedAt, session?.turnStartedAt, activity]);
    if (text !== this.#status.text) this.#status = { text, since: Date.now() };
    const { lastReply } = session ?? {};
    return {
      agentLabel: this.settings.agentLabel,
      pid: this.agentPid,
      writer: this.#writer,
      origin: thisMachine(),
      homeFolder: this.homeFolder,
      extrasFolder: this.settings.extrasFolder,
      shown: session && {
        ...session,
        lastReply: lastReply && { ...lastReply, text: lastReply.text.slice(-REPLY_END_LENGTH) },
        activity,
        activeAt: this.#status.since,
        requests: [...this.#asked].flatMap(([id, { details, answer }]) =>
          details === undefined ? [] : { id, details, canAnswer: answer !== undefined },
        ),
      },
      left: Object.fromEntries(this.#left),
    };
  }
}

/** The 22nd field. The second is the program's name, which may hold spaces. */
function procStart(): string | undefined {
  const stat = readFileSync('/proc/self/stat', 'utf8');
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ')[19];
}
