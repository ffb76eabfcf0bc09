import { allTokensIn } from '../../../shared/usage';
import { messageOf } from '../../system/errors';
import { groupedBy, sumOf } from '../../system/iterables';
import { readDatabase } from '../../system/sqlite';
import type { Listing, SpendingReader, Transcript } from '../archive';
import { asCount, asFields, asText } from '../fields';
import type { Bookmark, Findings, Pass } from '../findings';
import type { CostSoFar, Reply, Spending } from '../spending';
import { readMessages } from './messages';
import { findSession, isCopied, readSession, readSessions, type SessionRow, subagentsIn } from './sessions';
import { tokensOf } from './tokens';
import { transcriptsOf } from './transcripts';

interface Step {
  readonly reply: Reply & { readonly at: number };
  readonly tokens: number;
  readonly usd: number;
  /** The id of the prompt that it answers. */
  readonly turn: unknown;
  readonly hasEnded: boolean;
}

export class OpencodeSpendingReader implements SpendingReader {
  constructor(private readonly file: string) {}

  async list(near?: Transcript): Promise<Listing> {
    try {
      const sessions = await (near
        ? readDatabase(this.file, (copy) =>
            [findSession(copy, near.id) ?? [], subagentsIn(copy, near.id)].flat(),
          )
        : readSessions(this.file));
      return { transcripts: await transcriptsOf(this.file, sessions ?? []), problems: [] };
    } catch (error) {
      return { transcripts: [], problems: [messageOf(error)] };
    }
  }

  /** What was spent stays spent, so a turn that has been deleted since is no reason to start over. */
  read({ id }: Transcript, bookmark: Bookmark | undefined): Promise<Pass<Spending>> {
    const since = asCount(bookmark?.since);
    return Promise.resolve({ goesOn: since > 0, findings: this.#findingsIn(id, since) });
  }

  async *#findingsIn(id: string, since: number): AsyncGenerator<Findings<Spending>> {
    const session = await readSession(this.file, id);
    if (!session) return;
    const steps = await this.#stepsOf(session, since);
    const paid = steps.filter(({ tokens }) => tokens > 0);
    const starts = paid.filter(({ turn }, index) => index === 0 || turn !== paid[index - 1]?.turn);
    yield {
      place: { cwd: session.directory, parentId: session.parent_id },
      replies: paid.map(({ reply }) => reply),
      costs: session.parent_id === undefined ? await this.#costsOf(id, steps, starts, since) : [],
      bookmark: { since: starts.at(-1)?.reply.at ?? since },
      isLast: true,
    };
  }

  /** A total for each turn, with its subagents. One for the whole conversation would fall when a turn is deleted. */
  async #costsOf(
    id: string,
    own: readonly Step[],
    starts: readonly Step[],
    since: number,
  ): Promise<CostSoFar[]> {
    const last = own.at(-1);
    // The subagents of a step that still runs are added once it has ended.
    const end = last && !last.hasEnded && last.tokens === 0 ? last.reply.at : Infinity;
    let family = [...own];
    for (const subagent of (await readDatabase(this.file, (copy) => subagentsIn(copy, id))) ?? [])
      family = family.concat(await this.#stepsOf(subagent, since));

    const times = new Set(starts.map(({ reply }) => reply.at));
    const isOwn = new Set(own);
    let turn = starts[0]?.reply.at;
    const paid = family.filter(({ reply, tokens }) => tokens > 0 && reply.at < end);
    const byTurn = groupedBy(
      paid.sort((a, b) => a.reply.at - b.reply.at),
      ({ reply }) => (turn = times.has(reply.at) ? reply.at : turn),
    );
    return [...byTurn.values()].flatMap((steps) => {
      const [began, at] = [steps[0]?.reply.at ?? 0, steps.findLast((step) => isOwn.has(step))?.reply.at];
      const parts = partsOf(steps);
      return at !== undefined && parts.length > 0 ? { since: began, at, parts } : [];
    });
  }

  async #stepsOf(session: SessionRow, since: number): Promise<Step[]> {
    const steps: Step[] = [];
    for await (const message of readMessages(this.file, session.id, { at: since, withoutParts: true })) {
      const { id, at, data = {}, isAssistant } = message;
      if (!isAssistant || at < since || isCopied(at, session)) continue;
      const reply = { id, at, model: asText(data.modelID), ...tokensOf(message) };
      const hasEnded = asFields(data.time).completed !== undefined;
      steps.push({
        reply,
        tokens: allTokensIn(reply),
        usd: asCount(data.cost),
        turn: data.parentID,
        hasEnded,
      });
    }
    return steps;
  }
}

/** opencode records 0 for a model whose price it does not know, which is no cost. */
function partsOf(steps: readonly Step[]): CostSoFar['parts'] {
  return [...groupedBy(steps, ({ reply }) => reply.model)]
    .map(([model, ofModel]) => ({ model, usd: sumOf(ofModel, 'usd'), tokens: sumOf(ofModel, 'tokens') }))
    .filter(({ usd }) => usd > 0);
}
