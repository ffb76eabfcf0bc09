// Runs inside the agent.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { asText, asTime } from '../fields';
import type { Asked, Facts, ReportedActivity, Reporter } from '../reporting/reporter';
import type { RequestDetails } from './asks';
import { dialogOf } from './dialogs';
import type { LiveEvent, Session } from './extensionApi';
import { permissionsIn } from './permissions';

/** An extension hears of no permission request, unless the user lets it answer them at each launch. */
const LOOK_EVERY_MS = 250;

/** Follows one session's events, and tells a reporter of them from the time that the session is first on screen. */
export class SessionWatch {
  #facts: Facts = { cwd: '', recorded: false };
  #doing: ReportedActivity = { state: 'idle' };
  #failure: ReportedActivity | undefined;
  /** A compaction that the user has asked for runs outside a turn. */
  #onlyCompacts = false;
  readonly #asked = new Map<string, Asked>();
  #permissions: readonly string[] = [];
  #looking: NodeJS.Timeout | undefined;

  constructor(
    private readonly session: Session,
    private readonly reporter: Reporter,
  ) {}

  /** Extensions can be reloaded in mid-turn. */
  async start(): Promise<void> {
    this.session.on((event) => this.#take(event));
    await this.#readFacts();
    if ((await this.session.rpc.metadata.isProcessing()).processing) this.#work();
  }

  show(): void {
    this.reporter.show(this.session.sessionId, this.#facts, this.#doing);
    for (const [key, asked] of this.#asked) this.reporter.asks(key, asked);
    this.#readMode().catch(() => undefined);
  }

  #take(event: LiveEvent): void {
    const { type, data } = event;
    const [kind = '', step] = type.split('.');
    const key = asText(data.requestId);
    const dialog = step === 'requested' ? dialogOf(kind, data, this.session) : undefined;
    if (key !== undefined && dialog) this.#ask(key, dialog);
    else if (key !== undefined && step === 'completed') this.#settle(key);
    else if (type === 'tool.execution_start') this.#keepLooking();
    else if (event.agentId === undefined) this.#takeOwn(event);
  }

  #takeOwn({ type, data, timestamp }: LiveEvent): void {
    const [at, isWorking] = [asTime(timestamp) ?? Date.now(), this.#doing.state === 'working'];
    switch (type) {
      case 'user.message':
      case 'assistant.turn_start':
      case 'assistant.message_start':
        this.#work();
        break;
      case 'assistant.turn_retry':
        if (isWorking) this.#does({ state: 'working', retrying: true });
        break;
      case 'assistant.message':
      case 'session.task_complete': {
        const text = asText(data.content ?? data.summary);
        if (isWorking) this.#work();
        this.#facts = { ...this.#facts, lastReply: text ? { at, text } : undefined };
        break;
      }
      case 'session.compaction_start':
        if (isWorking || data.trigger !== 'manual') break;
        this.#does({ state: 'working' });
        this.#onlyCompacts = true;
        break;
      case 'session.compaction_complete':
        if (this.#onlyCompacts) this.#does({ state: 'idle' });
        break;
      case 'session.error':
        this.#failure = { state: 'error', reason: asText(data.message) };
        if (!isWorking) this.#does(this.#failure);
        break;
      // The first comes as the turn ends, and the second once nothing runs in the background either.
      case 'assistant.idle':
      case 'session.idle':
        this.#rest(data.aborted === true ? at : undefined, type === 'assistant.idle');
        break;
      case 'session.permissions_changed':
        this.#note({ mode: { fullAccess: permissionsIn(data) === 'allow-all', at } });
        break;
      case 'session.title_changed':
      case 'session.context_changed':
        this.#readFacts().catch(() => undefined);
    }
  }

  #work(): void {
    if (this.#doing.state !== 'working') this.#facts = { ...this.#facts, lastReply: undefined };
    [this.#failure, this.#onlyCompacts] = [undefined, false];
    this.#does({ state: 'working' });
    this.#keepLooking();
  }

  #rest(stoppedAt: number | undefined, mayHaveJobs: boolean): void {
    if (this.#doing.state === 'working') this.#does(this.#failure ?? { state: 'idle', stoppedAt });
    const lastReply = stoppedAt === undefined && !this.#failure ? this.#facts.lastReply : undefined;
    this.#note({ lastReply, hasBackgroundJob: mayHaveJobs, recorded: this.#isRecorded });
    if (mayHaveJobs) return;
    clearInterval(this.#looking);
    this.#looking = undefined;
    for (const key of this.#asked.keys()) this.#settle(key);
  }

  #keepLooking(): void {
    this.#looking ??= setInterval(() => void this.#look().catch(() => undefined), LOOK_EVERY_MS).unref();
  }

  async #look(): Promise<void> {
    if (!this.#facts.recorded) this.#note({ recorded: this.#isRecorded });
    const { items } = await this.session.rpc.permissions.pendingRequests();
    if (!this.#looking) return;
    const pending = items.map(({ requestId }) => requestId);
    for (const key of this.#permissions) if (!pending.includes(key)) this.#settle(key);
    for (const { requestId, request } of items.filter((item) => !this.#permissions.includes(item.requestId)))
      this.#ask(requestId, { on: 'permission', details: { permission: request } satisfies RequestDetails });
    this.#permissions = pending;
  }

  async #readFacts(): Promise<void> {
    const { workingDirectory: cwd, workspace } = await this.session.rpc.metadata.snapshot();
    const name = workspace?.user_named === true ? asText(workspace.name) : undefined;
    this.#note({ cwd, name, recorded: this.#isRecorded });
  }

  /** Each session has its own, and the terminal must not keep that of the one before. */
  async #readMode(): Promise<void> {
    const fullAccess = permissionsIn(await this.session.rpc.permissions.getMode()) === 'allow-all';
    this.#note({ mode: { fullAccess, at: Date.now() } });
  }

  get #isRecorded(): boolean {
    return existsSync(join(this.session.workspacePath ?? '', 'events.jsonl'));
  }

  #does(doing: ReportedActivity): void {
    this.reporter.does((this.#doing = doing));
  }

  #note(facts: Partial<Facts>): void {
    this.#facts = { ...this.#facts, ...facts };
    this.reporter.note(facts);
  }

  #ask(key: string, asked: Asked): void {
    this.#asked.set(key, asked);
    this.reporter.asks(key, asked);
  }

  #settle(key: string): void {
    if (this.#asked.delete(key)) this.reporter.settled(key);
  }
}
