import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { ReportError } from '../system/errors';
import { type Disposable, every } from '../system/events';
import { coalesce } from '../system/scheduling';
import { shellKindOf } from '../system/shells';
import type { Urgency } from '../windows/tabs';
import type { ActiveTabLock } from './activeTabLock';
import { renameTerminals } from './renameTerminals';

interface Named {
  readonly terminal: vscode.Terminal;
  readonly closed: boolean;
  readonly arrival: string;
}

interface Kept {
  readonly name: string;
  /** The tab has been seen with this name, so another one is the user's doing. */
  readonly shown: boolean;
  readonly tries?: number;
  /** The tab may go on showing this until it is in front, where renaming leaves the keyboard alone. */
  readonly outdated?: string;
}

/** A terminal's name changes without an event. Comparing a few strings costs nothing. */
const CHECK_MS = 500;
const NAME_ARRIVES_MS = 5000;
/** After that, a tab gets its name when the user brings it to the front. */
const MOST_TRIES = 5;

/** Gives tabs their saved names, and tells a user's rename from a name that a reload has dropped. */
export class TabNames<Tab extends Named> implements Disposable {
  readonly #kept = new Map<Tab, Kept>();
  readonly #timer: Disposable;
  /** The names that we have just given. One lands on another tab if that comes to the front at that moment. */
  readonly #given = new Map<string, { readonly to: vscode.Terminal; readonly at: number }>();
  /** What each terminal that we do not name was called at the last check. */
  readonly #otherNames = new WeakMap<vscode.Terminal, string>();

  constructor(
    private readonly allArrivedAt: number,
    private readonly activeTabLock: ActiveTabLock,
    private readonly onRenamed: (tab: Tab) => void,
    reportError: ReportError,
  ) {
    this.#timer = every(CHECK_MS, () => void this.#check().catch(reportError));
  }

  guard(tab: Tab, name: string, urgency: Urgency = 'now'): void {
    const kept = this.#kept.get(tab);
    if (kept?.name === name && (urgency === 'in-front' || kept.outdated === undefined)) return;
    const current = tab.terminal.name;
    const canWait = urgency === 'in-front' && kept?.shown;
    // A name of ours can be on its way still, and the user's can be newer than the last check.
    const outdated = current === kept?.outdated ? current : kept?.name;
    this.#kept.set(tab, canWait ? { name, shown: true, outdated } : { name, shown: current === name });
  }

  /** Its name, or the one that it had if a name meant for another has just landed on it. */
  nameOf(terminal: vscode.Terminal): string {
    const meantFor = this.#given.get(terminal.name)?.to;
    // Two open tabs can have one name.
    if (!meantFor || meantFor === terminal || (meantFor.name === terminal.name && !meantFor.exitStatus))
      return terminal.name;
    return this.#otherNames.get(terminal) ?? (terminal.creationOptions.name || basename(vscode.env.shell));
  }

  dispose(): void {
    this.#timer.dispose();
  }

  readonly #check = coalesce(async () => {
    for (const [name, { at }] of this.#given)
      if (Date.now() - at >= NAME_ARRIVES_MS) this.#given.delete(name);
    const misnamed = this.#misnamedOthers();
    const mustWait = this.activeTabLock.isAsking && misnamed.size === 0;
    const wrong = new Map<vscode.Terminal, string>();
    for (const [tab, kept] of this.#kept) {
      const { name, shown, outdated, tries = 0 } = kept;
      const isActive = tab.terminal === vscode.window.activeTerminal;
      const current = tab.terminal.name;
      const comingBack = tab.arrival !== 'later' && Date.now() < this.allArrivedAt;
      if (tab.closed) this.#kept.delete(tab);
      else if (current === name) this.#kept.set(tab, { name, shown: true });
      else if (current === '' || (current === outdated && !isActive)) continue;
      else if (
        !shown ||
        comingBack ||
        current === outdated ||
        shellKindOf(current) ||
        this.#given.has(current)
      ) {
        if (tries < MOST_TRIES || isActive) wrong.set(tab.terminal, name);
        this.#kept.set(tab, mustWait ? { ...kept, shown: false } : { ...kept, tries: tries + 1 });
      } else {
        this.#kept.set(tab, { name: current, shown: true });
        this.onRenamed(tab);
      }
    }
    if (mustWait || wrong.size + misnamed.size === 0) return;
    const noteGiven = (): void => wrong.forEach((name, to) => this.#given.set(name, { to, at: Date.now() }));
    // Before, for whoever reads a name meanwhile, and after, since renaming many can take seconds.
    noteGiven();
    await renameTerminals(new Map([...wrong, ...misnamed]), this.activeTabLock).finally(noteGiven);
    // The user may rename one before the next check.
    for (const [tab, kept] of this.#kept)
      if (tab.terminal.name === kept.name) this.#kept.set(tab, { ...kept, shown: true });
  });

  /** The terminals of no workspace that have got a name meant for another, each with the name that it had. */
  #misnamedOthers(): Map<vscode.Terminal, string> {
    const ours = new Set([...this.#kept.keys()].map(({ terminal }) => terminal));
    const misnamed = new Map<vscode.Terminal, string>();
    for (const terminal of vscode.window.terminals.filter((each) => !ours.has(each) && each.name !== '')) {
      const own = this.nameOf(terminal);
      this.#otherNames.set(terminal, own);
      if (own !== terminal.name) misnamed.set(terminal, own);
    }
    return misnamed;
  }
}
