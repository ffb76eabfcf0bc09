import * as l10n from '@vscode/l10n';
import type * as z from 'zod';
import type { TranscriptIntent } from '../../shared/transcript';
import { hasCode, messageOf } from '../system/errors';
import { type Disposable, every } from '../system/events';
import { type Parsed, parseJson, parseValue } from '../system/json';
import { greetingIn } from './greeting';
import {
  DoesNotRun,
  HostProblem,
  lastWordsOf,
  problemOfEnd,
  silent,
  unreachable,
  unreadable,
} from './problems';
import {
  type AnswerOf,
  type ArgumentOf,
  type Asked,
  type FeedOf,
  FEEDS,
  type Greeting,
  type Order,
  type Outcome,
  PING_MS,
  Report,
  REQUESTS,
  type Topic,
} from './protocol';
import { LineTooLong, MOST_LINE_CHARACTERS, MOST_LINE_MB, readLines } from './protocol/lines';
import { spliced } from './protocol/splice';
import { type Caller, type Pipe, pipeTo } from './transport';
import { ourCommand } from './transport/scripts';

/** The request may or may not have arrived. */
export class Unanswered extends Error {}

export interface Feed extends Disposable {
  tell(intent: TranscriptIntent): void;
}

export interface Asking {
  /** Under this id the host does it once at most, and remembers how it went. */
  readonly once?: string;
  readonly withinMs?: number;
}

const GREETING_MS = 40_000;
const ANSWER_MS = 30_000;
/** They are counted, since a sleep makes the clock jump. */
const MOST_SILENT_PINGS = 2;
/** Less is as likely the time that a report takes. */
const LEAST_SKEW_MS = 5000;

/** One run of our command on a host, from its greeting until it ends. */
export class Connection {
  /** Rejects with a `HostProblem`. */
  static async open(host: string, caller: Caller, signal?: AbortSignal): Promise<Connection> {
    const attempt = async (words: readonly string[]): Promise<Connection> =>
      Connection.over(await pipeTo(host, words, caller), host, signal);
    return attempt(ourCommand('serve')).catch((problem: unknown) => {
      if (!(problem instanceof DoesNotRun)) throw problem;
      // Windows has no `sh`, and has our command on PATH.
      return attempt(['ai-workspace', 'serve']).catch((second: unknown) => {
        throw second instanceof DoesNotRun ? problem : second;
      });
    });
  }

  /** Resolves with its greeting. */
  static async over(pipe: Pipe, host: string, signal?: AbortSignal): Promise<Connection> {
    const connection = new Connection(host, pipe);
    const stop = (): void => connection.close();
    if (signal?.aborted) stop();
    signal?.addEventListener('abort', stop);
    await connection.#greeted.finally(() => signal?.removeEventListener('abort', stop));
    return connection;
  }

  /** Resolves with why it has ended. */
  readonly ended: Promise<HostProblem>;
  heardAt = Date.now();
  /** How far the host's clock is ahead of ours. */
  skewMs = 0;

  readonly #greeted: Promise<void>;
  readonly #answers = new Map<number, (outcome: Outcome | Unanswered) => void>();
  readonly #feeds = new Map<number, { text: string; readonly take: (text: string) => void }>();
  #greeting: Greeting | undefined;
  #problem: HostProblem | undefined;
  #end: (problem: HostProblem) => void = () => undefined;
  #onGreeting: () => void = () => undefined;
  #silentPings = 0;
  #lastId = 0;

  private constructor(
    readonly host: string,
    private readonly pipe: Pipe,
  ) {
    this.ended = new Promise((resolve) => (this.#end = resolve));
    this.#greeted = new Promise((resolve, reject) => {
      this.#onGreeting = resolve;
      void this.ended.then(reject);
    });
    const patience = setTimeout(() => !this.#greeting && this.close(silent(this.host)), GREETING_MS);
    const pinging = every(PING_MS, () => this.#ping());
    void this.ended.then(() => {
      clearTimeout(patience);
      pinging.dispose();
    });
    void this.#read();
  }

  get greeting(): Greeting {
    if (!this.#greeting) throw new Error('It has not greeted.');
    return this.#greeting;
  }

  get isOpen(): boolean {
    return this.#problem === undefined;
  }

  /** Rejects with the host's refusal, or with `Unanswered`. */
  async ask<Name extends Asked>(
    name: Name,
    argument: ArgumentOf<Name>,
    asking: Asking = {},
  ): Promise<AnswerOf<Name>> {
    return answerIn(await this.outcomeOf(name, argument, asking), name, this.host);
  }

  /** The same, with the answer not yet parsed. */
  async outcomeOf(name: string, argument: unknown, { once, withinMs = ANSWER_MS }: Asking): Promise<Outcome> {
    if (this.#problem) throw new Unanswered(this.#problem.message);
    const id = ++this.#lastId;
    let timer: NodeJS.Timeout | undefined;
    const outcome = await new Promise<Outcome | Unanswered>((resolve) => {
      this.#answers.set(id, resolve);
      if (Number.isFinite(withinMs))
        timer = setTimeout(() => resolve(new Unanswered(silent(this.host).message)), withinMs);
      this.#send({ type: 'ask', id, name, argument, once });
    });
    clearTimeout(timer);
    this.#answers.delete(id);
    if (outcome instanceof Unanswered) throw outcome;
    return outcome;
  }

  follow<Of extends Topic['of']>(
    topic: Topic & { readonly of: Of },
    onValue: (value: Parsed<FeedOf<Of>>) => void,
  ): Feed {
    const schema = FEEDS[topic.of] as z.ZodType as z.ZodType<FeedOf<Of>>;
    return this.followText(topic, (text) => onValue(parseJson(schema, text)));
  }

  followText(topic: Topic, take: (text: string) => void): Feed {
    const id = ++this.#lastId;
    this.#feeds.set(id, { text: '', take });
    this.#send({ type: 'follow', id, topic });
    return {
      tell: (intent) => this.#send({ type: 'tell', id, intent }),
      dispose: () => this.#feeds.delete(id) && this.#send({ type: 'leave', id }),
    };
  }

  close(problem = unreachable(this.host, '')): void {
    if (this.#problem) return;
    this.#problem = problem;
    this.pipe.kill();
    this.pipe.output.destroy();
    this.#feeds.clear();
    for (const settle of this.#answers.values()) settle(new Unanswered(problem.message));
    this.#end(problem);
  }

  /** Never rejects. What it has printed is read before its end is judged. */
  async #read(): Promise<void> {
    const onLine = (line: string): void => {
      if (this.isOpen && this.#greeting) this.#receive(line);
      else if (this.isOpen) this.#greet(line);
    };
    const onBytes = (): void => {
      [this.#silentPings, this.heardAt] = [0, Date.now()];
    };
    await readLines(this.pipe.output, onLine, onBytes).catch((error: unknown) => {
      if (error instanceof LineTooLong) this.#refuseTooLong();
      else if (!hasCode(error, 'ERR_STREAM_PREMATURE_CLOSE', 'ECONNRESET', 'EPIPE'))
        this.close(unreadable(this.host, messageOf(error)));
    });
    const { code, stderr } = await this.pipe.ended;
    this.close(
      this.#greeting ? unreachable(this.host, lastWordsOf(stderr)) : problemOfEnd(this.host, code, stderr),
    );
  }

  #greet(line: string): void {
    const found = greetingIn(line, this.host);
    if (found instanceof HostProblem) this.close(found);
    else if (found) {
      this.#greeting = found;
      this.#noteClock(found.now);
      this.#onGreeting();
    }
  }

  #receive(line: string): void {
    const report = parseJson(Report, line);
    if (!report.ok) this.close(unreadable(this.host, report.reason));
    else if (report.value.type === 'pong') this.#noteClock(report.value.now);
    else if (report.value.type === 'answer') this.#answers.get(report.value.id)?.(report.value.outcome);
    else this.#feed(report.value);
  }

  #feed({ id, ...splice }: Extract<Report, { type: 'feed' }>): void {
    const feed = this.#feeds.get(id);
    if (!feed) return;
    const text = spliced(feed.text, splice);
    if (text === undefined) this.close(unreadable(this.host, ''));
    else if (text.length > MOST_LINE_CHARACTERS) this.#refuseTooLong();
    else feed.take((feed.text = text));
  }

  #noteClock(now: number): void {
    const skewMs = now - Date.now();
    if (Math.abs(skewMs - this.skewMs) > LEAST_SKEW_MS) this.skewMs = skewMs;
  }

  #ping(): void {
    if (!this.#greeting) return;
    if (++this.#silentPings > MOST_SILENT_PINGS) this.close(silent(this.host));
    else this.#send({ type: 'ping' });
  }

  #send(order: Order): void {
    if (this.isOpen) this.pipe.input.write(`${JSON.stringify(order)}\n`);
  }

  readonly #refuseTooLong = (): void =>
    this.close(unreadable(this.host, l10n.t('It is over the limit of {0} MB.', MOST_LINE_MB)));
}

/** Throws the host's refusal. */
export function answerIn<Name extends Asked>(outcome: Outcome, name: Name, host: string): AnswerOf<Name> {
  if ('failure' in outcome) throw new Error(`${host}: ${outcome.failure}`);
  const answer = parseValue<unknown>(REQUESTS[name][1], outcome.value);
  if (!answer.ok) throw unreadable(host, answer.reason);
  return answer.value as AnswerOf<Name>;
}
