import { countOf, NOTHING, only, OpenRecord, type OpenSet, together, without } from './record';

// Pure edits of the offer.

export function untakenIn({ offer }: OpenRecord): OpenSet {
  return only(offer ?? NOTHING, ({ takenBy }) => takenBy === undefined);
}

/** What a window began to restore before it died. */
export function abandonedIn({ offer }: OpenRecord, livingIds: readonly string[]): OpenSet {
  return only(offer ?? NOTHING, ({ takenBy }) => takenBy !== undefined && !livingIds.includes(takenBy));
}

export function withTaker(record: OpenRecord, set: OpenSet, takenBy: string | undefined): OpenRecord {
  if (!record.offer) return record;
  const { terminals, sessions } = record.offer;
  const others = without(record.offer, set);
  const offer = {
    ...record.offer,
    terminals: terminals.map((each) => (others.terminals.includes(each) ? each : { ...each, takenBy })),
    sessions: sessions.map((each) => (others.sessions.includes(each) ? each : { ...each, takenBy })),
  };
  return { ...record, offer };
}

export function withoutOffered(record: OpenRecord, set: OpenSet): OpenRecord {
  const offer = record.offer && { ...record.offer, ...without(record.offer, set) };
  return { ...record, offer: offer && countOf(offer) > 0 ? offer : undefined };
}

/** What is lost anew goes first. A window's active workspace is the one of its latest stop. */
export function withOffer(record: OpenRecord, lost: NonNullable<OpenRecord['offer']>): OpenRecord {
  if (countOf(lost) === 0) return record;
  const active = [...(lost.active ?? []), ...(record.offer?.active ?? [])].filter(
    (each, index, all) => index === all.findIndex(({ scope }) => scope === each.scope),
  );
  return {
    ...record,
    offer: { ...together(lost, record.offer ?? NOTHING), stoppedAt: lost.stoppedAt, active },
  };
}
