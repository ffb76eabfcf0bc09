import * as l10n from '@vscode/l10n';
import { idOnHost, ownIdOf, splitHostId } from '../../shared/hosts';
import { allTokensIn, totalOf, type UsageView } from '../../shared/usage';
import type { UsageCell, UsageCount } from '../history/port';
import { timeZone } from '../hosts/greeting';
import type { Host } from '../hosts/host';
import type { Hosts } from '../hosts/hosts';
import { messageOf } from '../system/errors';
import { groupedBy } from '../system/iterables';
import { spansFor } from './report';

/** A first count reads every transcript there. */
const COUNT_MS = 5 * 60_000;

/** What the hosts have counted for one page. Each answers when it can, and none waits for another. */
export class UsageOnHosts {
  #wanted: { readonly days?: number | undefined; readonly session?: string | undefined } = {};
  readonly #counts = new Map<string, UsageCount>();
  readonly #asked = new Set<string>();

  constructor(
    private readonly hosts: Pick<Hosts, 'all'>,
    private readonly onAnswer: () => void,
  ) {}

  ask(view: UsageView, session: string | undefined): void {
    if (view.days !== this.#wanted.days) this.#counts.clear();
    if (session !== this.#wanted.session)
      for (const [name, count] of this.#counts)
        this.#counts.set(name, { ...count, cells: count.cells.slice(0, 2) });
    this.#wanted = { days: view.days, session };
    for (const host of this.hosts.all) void this.#askOne(host, view, session);
  }

  addedTo(here: UsageCount): UsageCount {
    const { all } = this.hosts;
    const counts = [here, ...all.flatMap(({ name }) => this.#counts.get(name) ?? [])];
    const missing = all.flatMap((host) => {
      if (!host.connection)
        return l10n.t('The usage of {0} is missing or out of date. {1}', host.name, host.obstacle);
      return this.#counts.has(host.name) ? [] : l10n.t('{0} is still counting.', host.name);
    });
    return {
      cells: here.cells.map((own, span) =>
        counts.length === 1 ? own : withoutCopies(counts.flatMap(({ cells }) => cells[span] ?? [])),
      ),
      problems: [...counts.flatMap(({ problems }) => problems), ...missing],
    };
  }

  async #askOne({ name, connection }: Host, view: UsageView, session: string | undefined): Promise<void> {
    const wanted = JSON.stringify(this.#wanted);
    const key = `${name} ${wanted}`;
    if (!connection || this.#asked.has(key)) return;
    const selected = splitHostId(session);
    // Its days begin at other times than ours, so its hours are sorted into them here.
    const isInOtherZone = connection.greeting.zone !== timeZone();
    const spans = spansFor(view, selected?.host === name ? selected.id : undefined, Date.now()).map((span) =>
      span.step === 'day' && isInOtherZone ? { ...span, step: 'hour' as const } : span,
    );
    this.#asked.add(key);
    const count = await connection
      .ask('usage', { spans }, { withinMs: COUNT_MS })
      .catch((error: unknown) => messageOf(error));
    this.#asked.delete(key);
    if (wanted !== JSON.stringify(this.#wanted)) return;
    this.#counts.set(
      name,
      typeof count === 'string'
        ? { cells: this.#counts.get(name)?.cells ?? [], problems: [count] }
        : {
            cells: count.cells.map((cells) =>
              cells.map(({ sessionId, model, title, project, ...cell }) => ({
                ...{ ...cell, model, cwd: undefined },
                sessionId: idOnHost(sessionId, name),
                onHost: { host: name, title, project },
              })),
            ),
            problems: count.problems.map((problem) => `${name}: ${problem}`),
          },
    );
    this.onAnswer();
  }
}

/** A conversation that several machines have, as in a shared home, counts where most of it is known. */
function withoutCopies(cells: readonly UsageCell[]): UsageCell[] {
  const byConversation = groupedBy(cells, ({ sessionId }) => ownIdOf(sessionId));
  return [...byConversation.values()].flatMap((own) =>
    [...groupedBy(own, ({ sessionId }) => sessionId).values()].reduce((most, each) =>
      allTokensIn(totalOf(each)) > allTokensIn(totalOf(most)) ? each : most,
    ),
  );
}
