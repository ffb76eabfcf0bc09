import { setImmediate } from 'node:timers/promises';
import * as l10n from '@vscode/l10n';
import * as z from 'zod';
import { splitHostId } from '../../shared/hosts';
import { type Action, type Actions, fittedTo } from '../system/action';
import type { ReportError } from '../system/errors';
import { parseValue } from '../system/json';
import { Queue } from '../system/scheduling';
import { notifyFailure, type Ui } from '../system/ui';
import { Clicks } from './clicks';

interface Parts {
  readonly ui: Ui;
  readonly reportError: ReportError;
  /** Those that stand in for the actions of their names, when a session or a prompt is on a host. */
  readonly loadOnHost: () => Promise<Actions>;
  /** A conversation here is named by its file, whose name can look like an id on a host. */
  readonly isOwnSession: (id: string) => Promise<boolean>;
}

const Named = z.object({ session: z.string().optional(), request: z.string().optional() });

/** Loads the code of some features, and makes their actions. */
export type LoadActions = () => Promise<readonly Actions[]>;

/** Every action, for pages, menus, the palette, programs and the socket alike. */
export class ActionTable {
  readonly #loaded = new Map<string, Action>();
  readonly #unloaded: LoadActions[];
  readonly #loading = new Queue();
  readonly #clicks = new Clicks();
  #beingAsked = 0;
  #answeredAt = 0;

  /** A group is loaded when a name is asked for that those before it do not have. */
  constructor(
    groups: readonly LoadActions[],
    private readonly parts: Parts,
  ) {
    this.#unloaded = [...groups];
  }

  async all(): Promise<ReadonlyMap<string, Action>> {
    await this.#loadUntil(() => false);
    return this.#loaded;
  }

  /** For a caller that deals with a failure itself: a program, or the editor for its palette and keys. */
  async run(name: string, input: unknown = {}): Promise<unknown> {
    try {
      const found = await this.#meantBy(name, input);
      const argument = parseValue(found.argument, input);
      if (!argument.ok)
        throw new Error(l10n.t('Wrong argument for {0}. {1}', `aiWorkspace.${name}`, argument.reason));
      return await found.run(argument.value);
    } catch (error) {
      this.parts.reportError(error);
      throw error;
    }
  }

  /** For a menu, a button or a link. It shows a failure and never rejects. */
  async click(name: string, target: object = {}): Promise<void> {
    try {
      const { argument, secondClick } = await this.#meantBy(name, target);
      const fitted = fittedTo(argument, target);
      const act = (): Promise<unknown> => this.run(name, fitted);
      await (secondClick === 'runs'
        ? act()
        : this.#clicks.once(JSON.stringify([name, fitted]), act, secondClick === 'overlaps'));
    } catch (error) {
      notifyFailure(this.parts.ui, error);
    }
  }

  async runForSocket(name: string, input: unknown): Promise<unknown> {
    if (!(await this.named(name)).viaSocket)
      throw new Error(`"${name}" cannot be asked for from outside its window.`);
    this.#beingAsked++;
    try {
      return await this.run(name, input);
    } finally {
      this.#beingAsked--;
      this.#answeredAt = performance.now();
    }
  }

  /** When it last worked for the socket, by `performance.now`. */
  get askedAt(): number {
    return this.#beingAsked > 0 ? performance.now() : this.#answeredAt;
  }

  async named(name: string): Promise<Action> {
    await this.#loadUntil(() => this.#loaded.has(name));
    const found = this.#loaded.get(name);
    if (!found) throw new Error(`There is no action "${name}".`);
    return found;
  }

  async #meantBy(name: string, input: unknown): Promise<Action> {
    const { session, request } = Named.safeParse(input).data ?? {};
    const host = splitHostId(session ?? request)?.host;
    if (host === undefined || (session !== undefined && (await this.parts.isOwnSession(session))))
      return this.named(name);
    const found = (await this.parts.loadOnHost())[name];
    if (!found) throw new Error(l10n.t('That can be done only in a window on {0}.', host));
    return found;
  }

  /** Callers take turns, so that actions begin in the order in which they were asked for. */
  #loadUntil(isEnough: () => boolean): Promise<void> {
    return this.#loading.run(async () => {
      for (const load of [...this.#unloaded]) {
        if (isEnough()) return;
        await setImmediate();
        const entries = (await load()).flatMap((actions) => Object.entries(actions));
        const names = new Set([...this.#loaded.keys(), ...entries.map(([name]) => name)]);
        if (names.size < this.#loaded.size + entries.length) throw new Error('Two actions have one name.');
        for (const [name, action] of entries) this.#loaded.set(name, action);
        this.#unloaded.shift();
      }
    });
  }
}
