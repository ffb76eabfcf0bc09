import * as l10n from '@vscode/l10n';
import type { HostTrouble } from '../../shared/hosts';
import { messageOf } from '../system/errors';
import { Emitter, waitUntil } from '../system/events';
import type { Parsed } from '../system/json';
import { Queue, Throttle } from '../system/scheduling';
import type { Ui } from '../system/ui';
import { backOffMs, mayHurry } from './backOff';
import { type Connection, type Feed, Unanswered } from './connection';
import { identityOf } from './greeting';
import { forgetLastSeen, type LastSeen, readLastSeen, saveLastSeen } from './lastSeen';
import { EMPTY_LISTING, type Listing, listingOf, type Source } from './listing';
import { Doubts, type Errand } from './once';
import { HostProblem, silent, unreachable, unreadable } from './problems';
import type { AnswerOf, Asked, FeedOf, Topic } from './protocol';
import type { AgentsOnHost } from './protocol/agents';
import { connectTo, type SharingParts } from './sharing';
import type { Verdict } from './verdicts';

export interface HostParts extends SharingParts {
  readonly translations?: Readonly<Record<string, string>> | undefined;
  readonly ui: Ui;
}

/** A connection that has lasted this long begins the back-off anew. */
const STEADY_MS = 20_000;
const FIRST_REPORT_MS = 60_000;
const RECONNECT_MS = 10_000;
const SAVE_MS = 10_000;
const DOUBTS_MS = 30_000;

/** One host, for as long as it is in the list: its connection, made again and again, and what it has last said. */
export class Host {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;

  readonly #doubts: Doubts;
  readonly #ending = new AbortController();
  readonly #errands = new Set<Promise<unknown>>();
  readonly #saving = new Queue();
  readonly #saveSoon = new Throttle(SAVE_MS, () => void this.#save());
  readonly #settleLater = new Throttle(DOUBTS_MS, () => void this.#settleDoubts());
  /** Set from its first report on. */
  #connection: Connection | undefined;
  #problem: HostProblem | undefined;
  #seen: LastSeen | undefined;
  #listing: Listing | undefined;
  #isTrying = true;
  #lostAt = -Infinity;
  #endWait: (() => void) | undefined;

  constructor(
    readonly name: string,
    private readonly parts: HostParts,
    /** All hosts in the order of the list, with this one among them. */
    private readonly listed: () => readonly Host[],
  ) {
    this.#doubts = new Doubts(parts.dataFolder, parts.reportError);
    this.#keepConnected().catch(parts.reportError);
  }

  get connection(): Connection | undefined {
    return this.#connection?.isOpen ? this.#connection : undefined;
  }

  /** Undefined while it is not connected. */
  get agents(): AgentsOnHost | undefined {
    return this.#connection && this.#seen?.agents;
  }

  get source(): Source {
    return { host: this.name, staleSince: this.#connection ? undefined : (this.#seen?.heardAt ?? 0) };
  }

  get listing(): Listing {
    const seen = this.#seen;
    return (this.#listing ??= seen ? listingOf(seen.agents, this.source, seen.skewMs) : EMPTY_LISTING);
  }

  get trouble(): HostTrouble | undefined {
    if (this.#connection) return undefined;
    const { kind, message: problem } = this.#problem ?? {};
    return { host: this.name, problem, isTrying: this.#isTrying, takesCopy: kind === 'lacking' };
  }

  /** Its agents are listed under another name, so nothing is missing. */
  get isTwin(): boolean {
    return this.#problem?.kind === 'twin';
  }

  /** Why there is no connection. */
  get obstacle(): string {
    return this.#problem?.message ?? l10n.t('{0} is not connected yet.', this.name);
  }

  /** Throws why there is none. */
  connected(): Connection {
    const { connection } = this;
    if (!connection) throw new Error(this.obstacle);
    return connection;
  }

  /** For when the user has not asked for it. */
  endBackOff(): void {
    if (mayHurry(this.name, performance.now() - this.#lostAt)) this.#endWait?.();
  }

  /** Resolves when the attempt is over. */
  async retry(): Promise<void> {
    this.#endWait?.();
    await waitUntil(() => !this.#isTrying, this.onDidChange, 2 * FIRST_REPORT_MS);
  }

  /** For when the command there has been replaced. */
  async restart(): Promise<void> {
    const { connection } = this;
    connection?.close();
    await waitUntil(() => !connection || this.#connection !== connection, this.onDidChange, RECONNECT_MS);
    await this.retry();
  }

  /** For a time when the network may be back. A refused login is not tried again for that. */
  hurry(): void {
    if (this.#problem?.kind === 'unreachable' && this.#seen) this.endBackOff();
  }

  async doOnce<Name extends Asked>(errand: Errand<Name>): Promise<AnswerOf<Name>> {
    const { connection } = this;
    if (!connection) throw new Error(l10n.t('Nothing was sent. {0}', this.obstacle));
    const reconnect = async (): Promise<Connection | undefined> => {
      // It may be dead, and not yet found so.
      connection.close(silent(this.name));
      const isOver = (): boolean => this.connection !== undefined || this.#ending.signal.aborted;
      await waitUntil(isOver, this.onDidChange, RECONNECT_MS);
      return this.connection;
    };
    const doing = this.#doubts.doOnce(connection, errand, reconnect);
    this.#errands.add(doing);
    return doing.finally(() => {
      this.#errands.delete(doing);
      this.#settleLater.request();
    });
  }

  /** Goes on over every connection. `onValue` gets undefined when one is lost. */
  follow<Of extends Topic['of']>(
    topic: Topic & { readonly of: Of },
    onValue: (value: Parsed<FeedOf<Of>> | undefined) => void,
  ): Feed {
    let current: { readonly over: Connection; readonly feed: Feed } | undefined;
    const renew = (): void => {
      const over = this.connection;
      if (over === current?.over) return;
      if (current) onValue(undefined);
      current = over && { over, feed: over.follow<Of>(topic, onValue) };
    };
    const subscription = this.onDidChange(renew);
    renew();
    return {
      tell: (intent) => current?.feed.tell(intent),
      dispose() {
        subscription.dispose();
        current?.feed.dispose();
      },
    };
  }

  /** `forgets` is for one that the user has removed. */
  async close(forgets: boolean): Promise<void> {
    const { dataFolder, reportError } = this.parts;
    const saved = this.#connection && !forgets ? this.#save() : undefined;
    this.#ending.abort();
    this.#saveSoon.cancel();
    this.#endWait?.();
    this.#changed.fire();
    // Each leaves its doubt to the next window, which would otherwise wait for it to run out.
    await Promise.allSettled([saved, ...this.#errands]);
    this.#settleLater.cancel();
    if (!forgets) return;
    await this.#saving.run(() => forgetLastSeen(dataFolder, this.name)).catch(reportError);
    await this.#doubts.forget(this.name, this.#tellVerdict).catch(reportError);
  }

  async #keepConnected(): Promise<void> {
    const { signal } = this.#ending;
    this.#seen = await readLastSeen(this.parts.dataFolder, this.name).catch(() => undefined);
    for (let failures = 1; !signal.aborted; failures++) {
      this.#tell();
      const began = performance.now();
      const problem = await this.#connect().catch((error: unknown) =>
        error instanceof HostProblem ? error : unreachable(this.name, messageOf(error)),
      );
      if (problem.kind === 'twin') this.#seen = undefined;
      if (this.#connection) this.#lostAt = performance.now();
      if (this.#connection) void this.#save();
      if (this.#connection && performance.now() - began > STEADY_MS) failures = 1;
      [this.#connection, this.#problem, this.#isTrying] = [undefined, problem, false];
      const waited = this.#wait(backOffMs(this.name, problem.kind, failures, Math.random()));
      this.#tell();
      await waited;
    }
  }

  #wait(ms: number): Promise<void> {
    if (this.#ending.signal.aborted) return Promise.resolve();
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.#endWait?.(), ms);
      this.#endWait = () => {
        clearTimeout(timer);
        [this.#endWait, this.#isTrying] = [undefined, true];
        resolve();
      };
    });
  }

  /** Resolves when the connection has ended. */
  async #connect(): Promise<HostProblem> {
    const { signal } = this.#ending;
    const connection = await connectTo(this.name, this.parts, signal);
    const close = (): void => connection.close();
    signal.addEventListener('abort', close);
    const giveUp = (): void => connection.close(silent(this.name));
    const patience = setTimeout(giveUp, FIRST_REPORT_MS);
    connection.follow({ of: 'agents', translations: this.parts.translations }, (agents) => {
      clearTimeout(patience);
      if (agents.ok) this.#take(connection, agents.value);
      else connection.close(unreadable(this.name, agents.reason));
    });
    const problem = await connection.ended;
    clearTimeout(patience);
    signal.removeEventListener('abort', close);
    return problem;
  }

  #take(connection: Connection, agents: AgentsOnHost): void {
    const isFirst = this.#connection !== connection;
    const twin = isFirst ? this.#twinProblemOf(connection) : undefined;
    if (twin) {
      connection.close(twin);
      return;
    }
    [this.#connection, this.#problem, this.#isTrying] = [connection, undefined, false];
    this.#seen = { agents, heardAt: connection.heardAt, skewMs: connection.skewMs };
    this.#saveSoon.request();
    this.#tell();
    if (isFirst) void this.#settleDoubts();
  }

  /** Its agents would be listed twice. Machines that share a home share the list too. */
  #twinProblemOf({ greeting: { identity } }: Connection): HostProblem | undefined {
    if (identity === identityOf(this.parts.dataFolder))
      return new HostProblem('twin', l10n.t('{0} is this machine.', this.name));
    // The first in the list wins, whichever is faster, so that every window gives an agent the same id.
    const [first = this, second] = this.listed().filter(
      (each) => each === this || each.connection?.greeting.identity === identity,
    );
    if (!second) return undefined;
    const problem = new HostProblem(
      'twin',
      l10n.t('{0} is the same machine as {1}.', second.name, first.name),
    );
    if (second === this) return problem;
    second.connection?.close(problem);
    return undefined;
  }

  #save(): Promise<void> {
    const { dataFolder, reportError } = this.parts;
    const seen = this.#seen;
    if (!seen || this.#ending.signal.aborted) return Promise.resolve();
    seen.heardAt = this.#connection?.heardAt ?? seen.heardAt;
    return this.#saving.run(() => saveLastSeen(dataFolder, this.name, seen)).catch(reportError);
  }

  async #settleDoubts(): Promise<void> {
    const { connection } = this;
    try {
      if (connection && (await this.#doubts.settle(connection, this.#tellVerdict)))
        this.#settleLater.request();
    } catch (error) {
      if (error instanceof Unanswered) this.#settleLater.request();
      else this.parts.reportError(error);
    }
  }

  readonly #tellVerdict = ({ hasArrived, message, text }: Verdict): void => {
    const { ui } = this.parts;
    const buttons = text && !hasArrived ? [{ title: l10n.t('Copy Text'), run: () => ui.copy(text) }] : [];
    ui.notify(hasArrived ? 'info' : 'warning', message, ...buttons);
  };

  #tell(): void {
    this.#listing = undefined;
    this.#changed.fire();
  }
}
