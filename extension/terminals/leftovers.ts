import * as l10n from '@vscode/l10n';
import type { ReportError } from '../system/errors';
import type { Ui } from '../system/ui';
import type { Presence } from '../windows/presence';
import { isSameProcess, type Shells } from '../windows/shells';
import type { Tab, Tabs } from '../windows/tabs';
import type { ThisWindow } from '../windows/thisWindow';
import { planLeftovers, type StrayTab } from './planLeftovers';

interface Parts {
  /** The dead windows whose place this one took, newest first. */
  readonly predecessors: readonly Presence[];
  readonly tabs: Tabs;
  readonly shells: Shells;
  readonly window: ThisWindow;
  readonly reportError: ReportError;
  readonly ui: Ui;
}

/** Clears away the blank shells that the editor put where our terminals were. */
export class Leftovers {
  readonly #lost: Map<string, { id: string; name: string }>;
  readonly #offered = new WeakSet<Tab>();

  constructor(private readonly parts: Parts) {
    // An older window's tabs were revived by a window before this one.
    const terminals = parts.predecessors.find((presence) => presence.terminals.length > 0)?.terminals ?? [];
    this.#lost = new Map(terminals.map(({ id, name }) => [id, { id, name }]));
  }

  /** Never rejects: a tab too many is no reason to hold a conversation back. */
  async clearFor(opening: readonly string[]): Promise<void> {
    const { predecessors, tabs, window, reportError } = this.parts;
    for (const { id, tab } of window.terminals) if (tab) this.#lost.delete(id);
    if (!opening.some((id) => this.#lost.has(id))) return;
    const lostTerminals = {
      lost: [...this.#lost.values()],
      hadOthers: (predecessors[0]?.otherShells.length ?? 0) > 0,
    };
    for (const id of opening) this.#lost.delete(id);
    try {
      const strays = tabs.all().filter((tab) => !window.inTab(tab));
      const { close, offer } = planLeftovers(
        await Promise.all(strays.map((tab) => this.#examine(tab))),
        lostTerminals,
        opening,
      );
      for (const { tab } of close) tab.close();
      this.#offer(offer.map(({ tab }) => tab));
    } catch (error) {
      reportError(error);
    }
  }

  async #examine(tab: Tab): Promise<StrayTab & { tab: Tab }> {
    const { shells, predecessors } = this.parts;
    const shell = shells.known.find((known) => known.tab === tab)?.shell;
    const survivor = predecessors.some(({ otherShells }) =>
      otherShells.some((other) => isSameProcess(other, shell)),
    );
    const busy = shell !== undefined && (await shells.isBusy(shell));
    return { tab, name: tab.name, arrival: tab.arrival, used: survivor || busy || tab.touched };
  }

  #offer(doubtful: readonly Tab[]): void {
    const { ui, window } = this.parts;
    const fresh = doubtful.filter((tab) => !this.#offered.has(tab));
    for (const tab of fresh) this.#offered.add(tab);
    if (fresh.length === 0) return;
    const names = fresh.map(({ name }) => name).join(', ');
    const close = (): void => fresh.filter((tab) => !window.inTab(tab)).forEach((tab) => tab.close());
    ui.notify(
      'info',
      l10n.t('These terminals may be left over from before the restart: {0}', names),
      { title: l10n.t('Close Them'), run: close },
      { title: l10n.t('Keep'), run: () => undefined },
    );
  }
}
