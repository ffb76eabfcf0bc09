import { isAbsolute, join } from 'node:path';
import * as l10n from '@vscode/l10n';
import { z } from 'zod';
import { MAX_SEARCH_LENGTH } from '../../shared/inputLimits';
import { isKept, type KeptHistory } from '../history/kept/keptHistory';
import type { ConversationNotes } from '../history/notes';
import type { History, StoredSession } from '../history/port';
import { exportFileName, exportMarkdown } from '../history/transcripts/export';
import { action, type Actions } from '../system/action';
import { isFolder } from '../system/files';
import { TRASH_DAYS } from '../system/trash';
import type { Ui } from '../system/ui';
import { FilePath, onSession } from '../workspaces/arguments';
import type { Targets } from '../workspaces/targets';
import type { SessionTargets } from './targets';

interface Parts {
  readonly history: History;
  readonly notes: ConversationNotes;
  readonly sessionTargets: SessionTargets;
  readonly keptHistory: KeptHistory;
  readonly targets: Targets;
  readonly ui: Ui;
}

export function transcriptActions(parts: Parts): Actions {
  const { history, notes, keptHistory, sessionTargets, targets, ui } = parts;

  async function destinationOf(
    session: StoredSession,
    given: string | undefined,
  ): Promise<string | undefined> {
    if (given !== undefined) return targets.path(given);
    // Not the window's folder, which can be another project's.
    const { cwd = '' } = session;
    const hasFolder = isAbsolute(cwd) && (await isFolder(cwd).catch(() => false));
    return ui.pickFile('save', {
      startAt: join(hasFolder ? cwd : targets.path('~'), exportFileName(session)),
      filters: { Markdown: ['md'] },
    });
  }

  async function askForTools(): Promise<boolean | undefined> {
    const choices = [
      {
        tools: false,
        icon: 'comment-discussion',
        label: l10n.t('Conversation'),
        description: l10n.t('what was said'),
      },
      {
        tools: true,
        icon: 'tools',
        label: l10n.t('Conversation and tools'),
        description: l10n.t('with edits, commands and their output'),
      },
    ];
    return (await ui.pick(choices, { title: l10n.t('Export as Markdown') }))?.tools;
  }

  return {
    openTranscript: action({
      title: 'Open Transcript',
      menus: [{ on: 'agent', when: '(hasSession || onHost)', group: '1_open@3' }],
      argument: onSession.extend({
        position: z.number().optional(),
        find: z.string().max(MAX_SEARCH_LENGTH).optional(),
      }),
      async run({ session, position, find }) {
        const stored = await sessionTargets.transcript(session);
        if (stored) await ui.open({ page: 'transcript', session: stored.transcript.id, position, find });
      },
    }),

    exportTranscript: action({
      title: 'Export Transcript as Markdown…',
      menus: [{ on: 'more', when: 'hasSession', group: '1_copy@2' }],
      argument: onSession.extend({ file: FilePath.optional(), tools: z.boolean().optional() }),
      async run(argument) {
        const stored = await sessionTargets.transcript(argument.session);
        if (!stored) return;
        const tools = argument.tools ?? (argument.file === undefined ? await askForTools() : false);
        const file = tools === undefined ? undefined : await destinationOf(stored, argument.file);
        if (file === undefined) return;
        await exportMarkdown(history, stored, file, tools);
        ui.notify('info', l10n.t('Exported to {0}.', file), {
          title: l10n.t('Open'),
          run: () => ui.open({ file }),
        });
      },
    }),

    openSessionFile: action({
      title: 'Open Raw Session File',
      inPalette: false,
      menus: [{ on: 'more', when: 'hasSession', group: '1_copy@3' }],
      argument: onSession,
      async run({ session }) {
        const stored = await sessionTargets.transcript(session);
        if (stored) await ui.open({ file: stored.transcript.file });
      },
    }),

    deleteKeptConversation: action({
      title: 'Delete Conversation…',
      inPalette: false,
      menus: [{ on: 'agent', when: 'kept && !live', group: '9_close@3' }],
      argument: onSession,
      async run({ session }) {
        const target = await sessionTargets.session(session);
        if (!target) return;
        const { known, live, stored } = target;
        const title = known.title ?? known.id;
        if (live) throw new Error(l10n.t('"{0}" is running. Close it first.', title));
        if (known.isSubagent) throw new Error(l10n.t('A subagent is part of its conversation. Choose that.'));
        if (!stored || !isKept(stored))
          throw new Error(l10n.t('"{0}" is not a kept copy. Its agent still has it.', title));
        const detail = l10n.t(
          'Its agent has deleted the transcript, so this is the only full copy. It moves to the trash of AI Workspace for {0} days.',
          TRASH_DAYS,
        );
        if (!(await ui.confirm(l10n.t('Delete the conversation "{0}"?', title), detail, l10n.t('Delete'))))
          return;
        const undo = await keptHistory.delete(known.id);
        // A pin would have it copied again, and a name is part of what the user wants gone.
        const note = notes.all.get(known.id);
        ui.notify('info', l10n.t('Deleted the conversation "{0}".', title), {
          title: l10n.t('Undo'),
          async run() {
            await undo();
            if (note) await notes.change(known.id, note);
          },
        });
        if (note) await notes.change(known.id, { pinned: undefined, hidden: undefined, name: undefined });
      },
    }),
  };
}
