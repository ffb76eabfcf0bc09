import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import * as z from 'zod';
import { Documents } from '../system/documents';
import type { ReportError } from '../system/errors';
import type { Disposable, Event } from '../system/events';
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
      fileOf: () => join(dataFolder, 'hosts', `${ID}.json`),
      lockOf: () => join(dataFolder, 'locks', ID),
    };
    this.#file = new Documents(kind, reportError);
    this.onDidChange = this.#file.onDidChange;
  }

  /** As last read. */
  get names(): string[] {
    return namesIn(this.#file.get(ID));
  }

  get problem(): string | undefined {
    return this.#file.problemOf(ID);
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
    const wanted = HostName.safeParse(typed).data ?? typed;
    const found = (await this.read()).find((name) => isSameHostName(name, wanted));
    if (found === undefined) throw new Error(l10n.t('"{0}" is not one of your hosts. Add it first.', typed));
    return found;
  }

  /** Returns its name in the list, where it may have been already. */
  async add(name: string): Promise<string> {
    await this.#file.update(ID, (list) => {
      if (list.hosts.some((each) => isSameHostName(each.name, name))) return list;
      if (list.hosts.length >= MOST_HOSTS)
        throw new Error(l10n.t('There are {0} hosts already, which is the limit.', MOST_HOSTS));
      return { ...list, hosts: [...list.hosts, { name }] };
    });
    return this.find(name);
  }

  async remove(name: string): Promise<void> {
    await this.#file.update(ID, (list) => ({
      ...list,
      hosts: list.hosts.filter((each) => !isSameHostName(each.name.trim(), name)),
    }));
  }

  dispose(): void {
    this.#file.dispose();
  }
}

/** A name that was typed into the file and is none must never reach `ssh`. */
function namesIn({ hosts }: List): string[] {
  return [...new Set(hosts.flatMap(({ name }) => HostName.safeParse(name).data ?? []))].slice(0, MOST_HOSTS);
}
