import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Disposable } from '../system/events';
import { CONVERSATION_LINE } from '../threads/sessionLog';
import { asClick } from './commands/menuArguments';

/** In a thread's session log, a conversation's id opens its transcript. */
export function provideConversationLinks(): Disposable {
  return vscode.languages.registerDocumentLinkProvider(
    { pattern: '**/threads/*/sessions/*.md' },
    {
      provideDocumentLinks: (document) =>
        [...document.getText().matchAll(new RegExp(CONVERSATION_LINE, 'gm'))].map(
          ({ 0: line, 1: session = '', index }) => {
            const start = index + line.lastIndexOf(session);
            const query = encodeURIComponent(JSON.stringify([asClick({ session })]));
            const link = new vscode.DocumentLink(
              new vscode.Range(document.positionAt(start), document.positionAt(start + session.length)),
              vscode.Uri.parse(`command:aiWorkspace.openTranscript?${query}`),
            );
            link.tooltip = l10n.t('Open the conversation');
            return link;
          },
        ),
    },
  );
}
