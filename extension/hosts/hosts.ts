import * as l10n from '@vscode/l10n';
import type { Marks, Need } from '../../shared/attention';
import { type HostTrouble, splitHostId } from '../../shared/hosts';
import type { SessionRow } from '../../shared/sessions';
import { type Disposable, disposeTogether, Emitter } from '../system/events';
import { coalesce, Throttle } from '../system/scheduling';
import { shortened } from '../system/text';
import type { Editor } from '../windows/editor';
import type { Host, HostParts } from './host';
import { HostList } from './list';

interface Parts extends HostParts {
  readonly isBackground?: boolean;
  readonly editor: Pick<Editor, 'isFocused' | 'onDidChangeFocus'>;
}

interface FoundOnHost {
  readonly host: Host;
  /** The id there. */
  readonly agent: string;
  readonly title: string;
  readonly isBusy: boolean;
}

const LONGEST_TITLE = 60;

/** A window's connections to the hosts in the list. Their code loads with the first host. */
export class Hosts implements Disposable {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  readonly list: HostList;

  readonly #byName = new Map<string, Host>();
  readonly #notify = new Throttle(0, () => this.#changed.fire());
  readonly #subscriptions: Disposable;
  #isClosed = false;

  constructor(private readonly parts: Parts) {
    const { dataFolder, editor, isBackground, reportError } = parts;
    this.list = new HostList(dataFolder, reportError);
    this.#subscriptions = disposeTogether(
      this.list,
      this.list.onDidChange(() => void this.#onListChanged().catch(reportError)),
      editor.onDidChangeFocus(() => editor.isFocused() && this.all.forEach((host) => host.hurry())),
    );
    // It has nobody to show them to, and may itself be serving one of them.
    if (!isBackground) this.list.follow();
  }

  /** Without those that are another name for one machine. */
  get all(): Host[] {
    return [...this.#byName.values()].filter(({ isTwin }) => !isTwin);
  }

  get sessions(): SessionRow[] {
    return this.all.flatMap(({ listing }) => listing.sessions);
  }

  get needs(): Need[] {
    return this.all.flatMap(({ listing }) => listing.needs);
  }

  get marks(): Record<string, Marks> {
    return Object.fromEntries(this.all.flatMap(({ listing }) => Object.entries(listing.marks)));
  }

  get troubles(): HostTrouble[] {
    return this.all.flatMap(({ trouble }) => trouble ?? []);
  }

  /** Why a status may be out of date, though its host is connected. */
  get problems(): string[] {
    return [
      ...(this.list.problem === undefined ? [] : [this.list.problem]),
      ...this.all.flatMap(({ name, agents }) => agents?.problems.map((each) => `${name}: ${each}`) ?? []),
    ];
  }

  /** Throws for one that is not in the list. */
  async named(name: string): Promise<Host> {
    await this.refresh();
    const host = this.#byName.get(await this.list.find(name));
    if (!host) throw new Error(l10n.t('"{0}" is not one of your hosts. Add it first.', name));
    return host;
  }

  /** The host that an id names, and the id there. */
  placeOf(id: string | undefined): { readonly host: Host; readonly id: string } | undefined {
    const split = splitHostId(id);
    const host = split && this.#byName.get(split.host);
    return host && { host, id: split.id };
  }

  /** The agent that has this id, or that asks the prompt with it. Throws if its host has been removed. */
  find(id: string): FoundOnHost {
    const place = this.placeOf(id);
    if (!place) throw new Error(l10n.t('That host is no longer in your list.'));
    const { sessions, needs } = place.host.listing;
    const row = sessions.flatMap((each) => [each, ...each.subagents]).find((each) => each.id === id);
    const need = needs.find((each) => each.id === id || each.prompts.some(({ request }) => request === id));
    return {
      host: place.host,
      agent: place.id,
      title: shortened(row?.title ?? need?.name ?? place.id, LONGEST_TITLE),
      isBusy: row?.status === 'working' || need !== undefined,
    };
  }

  async refresh(): Promise<void> {
    await this.list.reload();
    await this.#followList();
  }

  dispose(): void {
    this.#isClosed = true;
    this.#notify.cancel();
    this.#subscriptions.dispose();
  }

  async close(): Promise<void> {
    await Promise.all([...this.#byName.values()].map((host) => host.close(false)));
  }

  /** A host may have been mended from elsewhere, or its twin may have been removed. */
  async #onListChanged(): Promise<void> {
    await this.#followList();
    for (const host of this.#byName.values()) host.endBackOff();
  }

  readonly #followList = coalesce(async () => {
    const { names } = this.list;
    const gone = [...this.#byName.values()].filter(({ name }) => !names.includes(name));
    const added = names.filter((name) => !this.#byName.has(name));
    for (const { name } of gone) this.#byName.delete(name);
    if (!this.#isClosed) this.#notify.request();
    await Promise.all(gone.map((host) => host.close(true)));
    if (added.length === 0) return;
    const { Host } = await import('./host');
    const listed = (): Host[] => this.list.names.flatMap((name) => this.#byName.get(name) ?? []);
    for (const name of this.#isClosed ? [] : added) {
      const host = new Host(name, this.parts, listed);
      host.onDidChange(() => !this.#isClosed && this.#notify.request());
      this.#byName.set(name, host);
    }
  });
}
