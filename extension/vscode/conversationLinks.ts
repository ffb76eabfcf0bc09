import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { conversationIdsIn, LINKED_FILES } from '../app/links';
import type { Disposable } from '../system/events';
import { asClick } from './commands';

export function provideConversationLinks(): Disposable {
  return vscode.languages.registerDocumentLinkProvider(
    { pattern: LINKED_FILES },
    {
      provideDocumentLinks: async (document) =>
        (await conversationIdsIn(document.getText())).map(({ start, session }) => {
          const query = encodeURIComponent(JSON.stringify([asClick({ session })]));
          const link = new vscode.DocumentLink(
            new vscode.Range(document.positionAt(start), document.positionAt(start + session.length)),
            vscode.Uri.parse(`command:aiWorkspace.openTranscript?${query}`),
          );
          link.tooltip = l10n.t('Open the conversation');
          return link;
        }),
    },
  );
}
