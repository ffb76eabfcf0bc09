import * as l10n from '@vscode/l10n';
import * as z from 'zod';
import { Documents, jsonFilesIn } from '../system/documents';
import type { ReportError } from '../system/errors';
import type { Disposable, Event } from '../system/events';
import { problemWith } from '../system/json';
import { HostName, isSameHostName } from './names';

const List = z.looseObject({
  version: z.int().positive(),
  hosts: z.array(z.looseObject({ name: z.string() })),
});
type List = z.infer<typeof List>;

const ID = 'hosts';
const MOST_HOSTS = 100;

/** The hosts that the user has added. Nothing connects to any other. */
export class HostList implements Disposable {
  readonly #file: Documents<List>;
  readonly onDidChange: Event;

  constructor(dataFolder: string, reportError: ReportError) {
    const kind = {
      schema: List,
      empty: { version: 1, hosts: [] },
      ...jsonFilesIn(dataFolder, 'hosts'),
    };
    this.#file = new Documents(kind, reportError);
    this.onDidChange = this.#file.onDidChange;
  }

  /** As last read. */
  get names(): string[] {
    return namesIn(this.#file.get(ID));
  }

  get problem(): string | undefined {
    const unfit = this.#file.get(ID).hosts.find(({ name }) => !HostName.safeParse(name).success)?.name;
    return (
      this.#file.problemOf(ID) ??
      (unfit === undefined
        ? undefined
        : l10n.t('"{0}" in hosts.json is passed over. {1}', unfit, problemWith(HostName, unfit) ?? ''))
    );
  }

  follow(): void {
    this.#file.follow([ID]);
  }

  reload(): Promise<void> {
    return this.#file.reload();
  }

  async read(): Promise<string[]> {
    return namesIn(await this.#file.read(ID));
  }

  /** As it was added, in whatever letter case it is typed now. */
  async find(typed: string): Promise<string> {
    const found = (await this.read()).find((name) => isSameHostName(name, tidied(typed)));
    if (found === undefined) throw new Error(l10n.t('"{0}" is not one of your hosts. Add it first.', typed));
    return found;
  }

  /** Returns its name in the list, where it may have been already. */
  async add(name: string): Promise<string> {
    await this.#file.update(ID, (list) => {
      if (list.hosts.some((each) => isSameHostName(tidied(each.name), name))) return list;
      if (list.hosts.length >= MOST_HOSTS)
        throw new Error(l10n.t('There are {0} hosts already, which is the limit.', MOST_HOSTS));
      return { ...list, hosts: [...list.hosts, { name }] };
    });
    return this.find(name);
  }

  /** The change makes every window try again, where it would go on saying what was wrong. */
  async noteReached(name: string): Promise<void> {
    const reachedAt = new Date().toISOString();
    await this.#file.update(ID, (list) => ({
      ...list,
      hosts: list.hosts.map((each) => (tidied(each.name) === name ? { ...each, reachedAt } : each)),
    }));
  }

  async remove(name: string): Promise<void> {
    await this.#file.update(ID, (list) => ({
      ...list,
      hosts: list.hosts.filter((each) => !isSameHostName(tidied(each.name), name)),
    }));
  }

  dispose(): void {
    this.#file.dispose();
  }
}

function tidied(name: string): string {
  return HostName.safeParse(name).data ?? name;
}

/** A name that was typed into the file and is none must never reach `ssh`. */
function namesIn({ hosts }: List): string[] {
  return [...new Set(hosts.flatMap(({ name }) => HostName.safeParse(name).data ?? []))].slice(0, MOST_HOSTS);
}
