import * as l10n from '@vscode/l10n';
import { messageOf } from '../../../system/errors';
import { readDatabase } from '../../../system/sqlite';
import type { DeedFollower, Transcript } from '../../archive';
import type { Deed, Deeds, Detail } from '../../deeds';
import { QUIET_MS } from '../../logs';
import { readRevert } from '../entries';
import { hasMessage, readMessages } from '../messages';
import { findSession, isCopied, type SessionRow, subagentsIn } from '../sessions';
import { measure } from '../transcripts';
import { TurnReader } from './turn';

/** A turn gets its last diffs after it has ended, when the next may have begun. */
const UNSETTLED_TURNS = 2;

interface Turn {
  readonly id: string;
  readonly at: number;
  readonly deeds: readonly Deed[];
  isDamaged?: boolean;
}

interface Reading {
  readonly stamp: string;
  readonly turns: readonly Turn[];
}

export class OpencodeDeedFollower implements DeedFollower {
  #readings = new Map<string, Reading>();
  #last: Deeds = { own: [], ofSubagents: [], problems: [] };

  constructor(
    private readonly file: string,
    private readonly detail: Detail,
  ) {}

  async read({ id }: Transcript, thorough: boolean): Promise<Deeds> {
    try {
      return (this.#last = await this.#read(id, thorough));
    } catch (error) {
      return { ...this.#last, problems: [messageOf(error)] };
    }
  }

  async #read(id: string, thorough: boolean): Promise<Deeds> {
    const family = await readDatabase(this.file, (copy) => {
      const own = findSession(copy, id);
      const sessions = own ? [own, ...subagentsIn(copy, id)] : [];
      return sessions.map((session) => ({ session, ...measure(copy, session) }));
    });
    const readings = new Map<string, Reading>();
    for (const { session, stamp, writtenAt } of family ?? []) {
      const known = this.#readings.get(session.id);
      // A long turn's diffs are written to a row that the stamp does not cover.
      const isCurrent = known?.stamp === stamp && !(thorough && Date.now() - writtenAt < QUIET_MS);
      readings.set(
        session.id,
        isCurrent ? known : { stamp, turns: await this.#turnsOf(session, known?.turns) },
      );
    }
    this.#readings = readings;

    const all = [...readings.values()].map(({ turns }) => turns);
    const [own = [], ...ofSubagents] = all.map((turns) => turns.flatMap(({ deeds }) => deeds));
    const revertedAt = (await readRevert(this.file, id))?.at ?? Infinity;
    const turns = own.filter(({ kind, at = 0 }) => kind === 'turn' && at >= revertedAt).length;
    const isDamaged = all.flat().some((turn) => turn.isDamaged);
    return {
      own: turns > 0 ? [...own, { kind: 'rewind', id: `${id}:revert`, turns }] : own,
      ofSubagents,
      problems: isDamaged ? [l10n.t('A damaged record in {0} is left out.', this.file)] : [],
    };
  }

  async #turnsOf(session: SessionRow, known: readonly Turn[] = []): Promise<Turn[]> {
    const next = known.at(-UNSETTLED_TURNS);
    const since = next && (await hasMessage(this.file, next.id)) ? next.at : 0;
    const turns = known.filter(({ at }) => at < since);
    let open: { readonly reader: TurnReader; readonly turn: Turn } | undefined;
    for await (const message of readMessages(this.file, session.id, { at: since, withDiffs: true })) {
      const { id, at, isAssistant, data, parts } = message;
      if (at < since) continue;
      if (!open || (!isAssistant && data)) {
        const reader = new TurnReader(message, this.detail);
        open = { reader, turn: { id, at, deeds: reader.deeds } };
        turns.push(open.turn);
      }
      if (!data || parts.some((part) => !part.data)) open.turn.isDamaged = true;
      if (isAssistant && !isCopied(at, session)) open.reader.take(message);
    }
    return turns;
  }
}
