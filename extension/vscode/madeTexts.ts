import * as vscode from 'vscode';
import { type Disposable } from '../system/events';
import { Queue } from '../system/scheduling';
import type { MadeText } from '../system/ui';

/** Of the read-only documents that hold a `MadeText`. The manifest activates on it, or a revived diff would be empty. */
export const MADE_TEXT_SCHEME = 'ai-workspace';
/** A diff asks for all of its texts at once, and each may start a process. */
const AT_ONCE = 6;

export function uriOf({ path, key }: MadeText): vscode.Uri {
  return vscode.Uri.file(path).with({ scheme: MADE_TEXT_SCHEME, query: key });
}

const stale = new vscode.EventEmitter<vscode.Uri>();

/** The editor keeps a text for as long as any tab shows it. This has it ask again. */
export function renewText(uri: vscode.Uri): void {
  if (uri.scheme === MADE_TEXT_SCHEME) stale.fire(uri);
}

export function provideMadeTexts(read: (key: string) => Promise<string | undefined>): Disposable {
  const lanes = Array.from({ length: AT_ONCE }, () => new Queue());
  let asked = 0;
  return vscode.workspace.registerTextDocumentContentProvider(MADE_TEXT_SCHEME, {
    onDidChange: stale.event,
    provideTextDocumentContent: ({ query }) => lanes[asked++ % AT_ONCE]?.run(() => read(query)),
  });
}
