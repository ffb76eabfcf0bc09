import { join } from 'node:path';
import * as z from 'zod';
import type { LiveSession } from '../agents';
import { Documents } from '../system/documents';
import type { ReportError } from '../system/errors';

/** By session id, the time of the turn's last record. */
const Stops = z.looseObject({ version: z.int().positive(), turns: z.record(z.string(), z.number()) });
type Stops = z.infer<typeof Stops>;

const ID = 'stopped';
const KEPT = 1000;

/**
 * Remembers the turns that the user stopped without a trace. After Esc before the first word of a reply,
 * the transcript ends exactly as it does after a crash.
 */
export class StoppedTurns {
  readonly #file: Documents<Stops>;

  constructor(
    dataFolder: string,
    private readonly reportError: ReportError,
  ) {
    const kind = {
      schema: Stops,
      empty: { version: 1, turns: {} },
      fileOf: () => join(dataFolder, 'attention', 'stopped.json'),
      lockOf: () => join(dataFolder, 'stopped-lock'),
    };
    this.#file = new Documents(kind, reportError);
  }

  /** Notes a stop, and returns the session without a cut-off turn that is known to have been one. */
  async review(session: LiveSession): Promise<LiveSession> {
    const { id, activity } = session;
    const noted = this.#file.get(ID).turns[id];
    // A status can be idle for a moment as a queued turn begins.
    if (activity?.state === 'working' && noted !== undefined) await this.#note(id, undefined);
    if (activity?.state !== 'idle') return session;
    const { stoppedAt, cutOffAt } = activity;
    if (stoppedAt !== undefined && stoppedAt !== noted) await this.#note(id, stoppedAt);
    if (cutOffAt === undefined) return session;
    const stops = await this.#file.read(ID).catch(() => undefined);
    return stops?.turns[id] === cutOffAt ? { ...session, activity: { state: 'idle' } } : session;
  }

  async #note(id: string, at: number | undefined): Promise<void> {
    const edit = (stops: Stops): Stops => {
      const others = Object.entries(stops.turns).filter(([other]) => other !== id);
      const turns = at === undefined ? others : [...others, [id, at] as const];
      return { ...stops, turns: Object.fromEntries(turns.slice(-KEPT)) };
    };
    await this.#file.update(ID, edit).catch(this.reportError);
  }
}
