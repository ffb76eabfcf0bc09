import * as l10n from '@vscode/l10n';
import type { Action, Actions } from '../system/action';
import type { ReportError } from '../system/errors';
import { parseValue } from '../system/json';
import { notifyFailure, type Ui } from '../system/ui';
import { Clicks } from './clicks';

interface Parts {
  readonly ui: Ui;
  readonly reportError: ReportError;
}

/** Every action, for pages, menus, the palette, programs and the socket alike. */
export class ActionTable {
  readonly all: ReadonlyMap<string, Action>;
  readonly #clicks = new Clicks();

  constructor(
    features: readonly Actions[],
    private readonly parts: Parts,
  ) {
    const entries = features.flatMap((actions) => Object.entries(actions));
    this.all = new Map(entries);
    if (this.all.size < entries.length) throw new Error('Two actions have one name.');
  }

  /** For a caller that deals with a failure itself: a program, or the editor for its palette and keys. */
  async run(name: string, input: unknown = {}): Promise<unknown> {
    try {
      const found = this.#named(name);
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
      const { argument, secondClick } = this.#named(name);
      // A menu passes every id of its row, and an action takes only some.
      const fitted = Object.fromEntries(Object.entries(target).filter(([key]) => key in argument.shape));
      const act = (): Promise<unknown> => this.run(name, fitted);
      await (secondClick === 'runs'
        ? act()
        : this.#clicks.once(JSON.stringify([name, fitted]), act, secondClick === 'overlaps'));
    } catch (error) {
      notifyFailure(this.parts.ui, error);
    }
  }

  async runForSocket(name: string, input: unknown): Promise<unknown> {
    if (!this.#named(name).viaSocket)
      throw new Error(`"${name}" cannot be asked for from outside its window.`);
    return this.run(name, input);
  }

  #named(name: string): Action {
    const found = this.all.get(name);
    if (!found) throw new Error(`There is no action "${name}".`);
    return found;
  }
}
