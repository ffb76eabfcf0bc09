import * as vscode from 'vscode';
import type { App } from '../app/createApp';
import { type Disposable, disposeTogether } from '../system/events';

const FIRST_DELAY_MS = 50;

/** Sets the context keys that the palette's `when` clauses test. */
export function followSituation({ palette }: App): Disposable {
  const told = new Map<string, boolean>();
  const tell = (situation: Readonly<Record<string, boolean>>): void => {
    for (const [name, holds] of Object.entries(situation)) {
      if (holds === (told.get(name) ?? false)) continue;
      told.set(name, holds);
      void vscode.commands.executeCommand('setContext', `aiWorkspace.${name}`, holds);
    }
  };
  // It takes the whole view, which the editor need not wait for.
  const first = setTimeout(() => tell(palette.situation), FIRST_DELAY_MS);
  return disposeTogether(palette.onDidChange(tell), { dispose: () => clearTimeout(first) });
}
