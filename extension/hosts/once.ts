// A request whose connection drops may or may not have arrived. Each has an id, by which its host can say.
import { randomUUID } from 'node:crypto';
import * as l10n from '@vscode/l10n';
import * as z from 'zod';
import { Id } from '../../shared/model';
import { Documents, jsonFilesIn } from '../system/documents';
import type { ReportError } from '../system/errors';
import { systemProbe } from '../system/processes';
import { answerIn, type Connection, Unanswered } from './connection';
import { InDoubt } from './problems';
import type { AnswerOf, ArgumentOf, Asked } from './protocol';
import { type Verdict, verdictAtRemoval, verdictOn } from './verdicts';

const Doubt = z.looseObject({
  id: Id,
  host: z.string(),
  /** Such as: Your reply to "api". */
  subject: z.string(),
  /** What the user has typed for it. */
  text: z.string().optional(),
  /** Until then, whoever has sent it waits for it. */
  awaitedUntil: z.number(),
  /** Of whoever has sent it, who may be killed before then. */
  pid: z.int().optional(),
  /** It was sent by a command, and not by a window. */
  isCommand: z.boolean().optional(),
});
type Doubt = z.infer<typeof Doubt>;

const File = z.looseObject({ version: z.int().positive(), doubts: z.array(Doubt) });
const ID = 'doubts';
const ANSWER_MS = 20_000;
/** For the connection to come back, and the host to be asked. */
const SETTLING_MS = 90_000;

export interface Errand<Name extends Asked> extends Pick<Doubt, 'subject' | 'text'> {
  readonly name: Name;
  readonly argument: ArgumentOf<Name>;
  readonly withinMs?: number;
}

/** The requests whose fate is not known. They are saved before they are sent, so that a crash loses none. */
export class Doubts {
  readonly #file: Documents<z.infer<typeof File>>;

  constructor(
    dataFolder: string,
    private readonly reportError: ReportError,
  ) {
    const kind = {
      schema: File,
      empty: { version: 1, doubts: [] },
      ...jsonFilesIn(dataFolder, 'hosts'),
    };
    this.#file = new Documents(kind, reportError);
  }

  /** It is done once, or this rejects with why not. `reconnect` gives the next connection, if one comes soon. */
  async doOnce<Name extends Asked>(
    connection: Connection,
    { name, argument, subject, text, withinMs = ANSWER_MS }: Errand<Name>,
    reconnect: () => Promise<Connection | undefined>,
  ): Promise<AnswerOf<Name>> {
    const [{ host }, id] = [connection, randomUUID()];
    const awaitedUntil = Date.now() + withinMs + SETTLING_MS;
    const sender = { pid: process.pid, isCommand: name === 'command' };
    await this.#change((all) => [...all, { id, host, subject, text, awaitedUntil, ...sender }]);
    let isKnown = true;
    try {
      return await connection.ask(name, argument, { once: id, withinMs });
    } catch (error) {
      if (!(error instanceof Unanswered)) throw error;
      const outcome = await (await reconnect())?.ask('settle', { once: id }).catch(() => undefined);
      if (outcome && !('failure' in outcome)) return answerIn(outcome, name, host);
      isKnown = outcome !== undefined;
      const message =
        outcome === undefined
          ? l10n.t(
              '{0} may not have arrived: the connection to {1} has dropped. Do not send it again. You will be told when {1} is back.',
              subject,
              host,
            )
          : verdictOn({ host, subject, text }, outcome).message;
      throw new (outcome ? Error : InDoubt)(message, { cause: error });
    } finally {
      const handedOn = (doubt: Doubt): Doubt[] => (isKnown ? [] : [{ ...doubt, awaitedUntil: 0 }]);
      await this.#change((all) => all.flatMap((each) => (each.id === id ? handedOn(each) : each))).catch(
        this.reportError,
      );
    }
  }

  /** Asks about those that nobody waits for, and tells of each once. Returns whether others are left. */
  async settle(
    connection: Connection,
    tell: (verdict: Verdict) => void,
    { onlyCommands = false } = {},
  ): Promise<boolean> {
    const own = (await this.#file.read(ID)).doubts.filter(
      ({ host, isCommand }) => host === connection.host && (isCommand === true || !onlyCommands),
    );
    const due = own.filter(
      ({ awaitedUntil, pid }) => awaitedUntil < Date.now() || (pid !== undefined && !systemProbe.exists(pid)),
    );
    for (const doubt of due) {
      const outcome = await connection.ask('settle', { once: doubt.id });
      if (await this.#change((all) => all.filter(({ id }) => id !== doubt.id)))
        tell(verdictOn(doubt, outcome));
    }
    return due.length < own.length;
  }

  /** Gives up those of a host that is removed, and tells of each once. */
  async forget(host: string, tell: (verdict: Verdict) => void): Promise<void> {
    let own: Doubt[] = [];
    await this.#change((all) => {
      own = all.filter((each) => each.host === host);
      return all.filter((each) => each.host !== host);
    });
    for (const doubt of own) tell(verdictAtRemoval(doubt));
  }

  #change(edit: (all: readonly Doubt[]) => Doubt[]): Promise<boolean> {
    return this.#file.update(ID, (file) => ({ ...file, doubts: edit(file.doubts) }));
  }
}
