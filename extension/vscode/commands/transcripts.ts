import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { History, StoredSession } from '../../history/port';
import { exportFileName, exportMarkdown } from '../../history/transcripts/export';
import { notify } from '../notify';
import type { TranscriptViewers } from '../transcriptViewer';
import { fullPath } from '../typedPath';
import type { Handlers } from './register';
import type { SessionTargets } from './sessionTargets';

interface Parts {
  readonly history: History;
  readonly viewers: TranscriptViewers;
  readonly sessionTargets: SessionTargets;
}

type Names = 'openTranscript' | 'exportTranscript' | 'openSessionFile';

/** `showTextDocument` refuses a file past 50 MB. This leaves the choice to the editor. */
const open = (file: string): Thenable<unknown> =>
  vscode.commands.executeCommand('vscode.open', vscode.Uri.file(file));

export function transcriptCommands({ history, viewers, sessionTargets }: Parts): Handlers<Names> {
  return {
    async openTranscript({ session, position }) {
      const stored = await sessionTargets.transcript(session);
      if (stored) viewers.show(stored, position);
    },

    async exportTranscript(argument) {
      const stored = await sessionTargets.transcript(argument.session);
      const file = stored && (await destinationOf(stored, argument.file));
      if (!stored || file === undefined) return;
      await exportMarkdown(history, stored, file);
      notify('info', l10n.t('Exported to {0}.', file), { title: l10n.t('Open'), run: () => open(file) });
    },

    async openSessionFile({ session }) {
      const stored = await sessionTargets.transcript(session);
      if (stored) await open(stored.transcript.file);
    },
  };
}

async function destinationOf(session: StoredSession, given: string | undefined): Promise<string | undefined> {
  if (given !== undefined) return fullPath(given);
  const defaultUri = vscode.Uri.file(join(fullPath('.'), exportFileName(session)));
  return (await vscode.window.showSaveDialog({ defaultUri, filters: { Markdown: ['md'] } }))?.fsPath;
}
