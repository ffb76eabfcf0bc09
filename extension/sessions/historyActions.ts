import * as l10n from '@vscode/l10n';
import { z } from 'zod';
import { Name, type SavedTerminal } from '../../shared/model';
import { labelOfAgent } from '../agents';
import type { AgentSettings } from '../agents/settings';
import type { TranscriptBackup } from '../history/kept/backup';
import { expires } from '../history/kept/expiry';
import { isKept, type KeptHistory } from '../history/kept/keptHistory';
import { titleOfSession } from '../history/knownSession';
import type { ConversationNotes } from '../history/notes';
import type { StoredSession } from '../history/port';
import { action, type Actions } from '../system/action';
import { messageOf } from '../system/errors';
import { problemWith } from '../system/json';
import type { Ui } from '../system/ui';
import type { Editor } from '../windows/editor';
import { FilePath, nothing, onSession, onTerminal } from '../workspaces/arguments';
import { holdersOf } from '../workspaces/lookup';
import type { WorkspaceStore } from '../workspaces/store';
import type { Targets } from '../workspaces/targets';
import { renameTerminal, terminalTitle } from '../workspaces/titles';
import type { SessionTargets } from './targets';

interface Parts {
  readonly store: WorkspaceStore;
  readonly notes: ConversationNotes;
  /** The files whose conversations have been asked for. A page may filter by these, and by no other whole path. */
  readonly askedFiles: Set<string>;
  readonly keptHistory: KeptHistory;
  readonly backup: TranscriptBackup;
  readonly sessionTargets: SessionTargets;
  readonly targets: Targets;
  readonly settings: Pick<AgentSettings, 'keepsTranscripts' | 'setKeepsAllTranscripts'>;
  readonly editor: Pick<Editor, 'activeFile'>;
  readonly ui: Ui;
}

/** Tidying History, and finding things in it. None of them changes an agent's files. */
export function historyActions(parts: Parts): Actions {
  const { store, notes, keptHistory, backup, sessionTargets, targets, settings, editor, ui } = parts;

  async function conversation(id: string | undefined): Promise<StoredSession | undefined> {
    const stored = await sessionTargets.transcript(id);
    if (stored?.isSubagent) throw new Error(l10n.t('A subagent is part of its conversation. Choose that.'));
    return stored;
  }

  async function nameTerminal(terminal: SavedTerminal, given: string | undefined): Promise<void> {
    const name =
      given ??
      (await ui.input({
        title: l10n.t('Rename terminal'),
        value: terminalTitle(terminal),
        problemOf: (text) => problemWith(Name, text),
      }));
    if (name !== undefined) await store.updateTerminal(terminal.id, renameTerminal(name));
  }

  async function nameConversation(id: string, given: string | undefined): Promise<void> {
    const stored = await conversation(id);
    if (!stored) return;
    const name =
      given ??
      (await ui.input({
        title: l10n.t('Rename conversation'),
        prompt: notes.all.get(id)?.name && l10n.t('Leave it empty for the title that it had before.'),
        value: titleOfSession(stored),
        problemOf: (text) => (text.trim() === '' ? undefined : problemWith(Name, text)),
      }));
    if (name === undefined) return;
    // Read afresh, and without our names: it may have been renamed in its agent meanwhile.
    const inAgent = await keptHistory.history.find(id, stored.home);
    if (!inAgent) throw new Error(l10n.t('There is no session {0}.', id));
    await notes.rename(inAgent, name.trim());
  }

  async function pin(stored: StoredSession): Promise<void> {
    const { transcript, home } = stored;
    await notes.change(transcript.id, { pinned: { ...home }, hidden: undefined });
    if (expires(home) && !isKept(stored)) {
      const copying = backup.keep(transcript, home).catch((cause: unknown) => {
        throw new Error(l10n.t('It is pinned, but could not be copied yet. {0}', messageOf(cause)), {
          cause,
        });
      });
      await ui.progress(l10n.t('Keeping a copy…'), () => copying);
    }
    const { label } = labelOfAgent(home.agent);
    ui.status(
      expires(home) ? l10n.t('Pinned. A copy is kept, for when {0} deletes it.', label) : l10n.t('Pinned'),
    );
  }

  async function answerOffer(keepsAll: boolean): Promise<void> {
    await settings.setKeepsAllTranscripts(keepsAll);
    await notes.noteKeepAllAnswered();
  }

  return {
    renameTerminal: action({
      title: 'Rename Terminal or Session…',
      inPalette: 'hasTerminal',
      menus: [
        { on: 'agent', when: '(editable || !saved && listed || !saved && resumable)', group: '4_edit@1' },
      ],
      argument: onTerminal.extend({ ...onSession.shape, name: Name.optional() }),
      async run({ session, name, ...where }) {
        if (session === undefined || where.terminal !== undefined) {
          const terminal = (await targets.terminal(where))?.terminal;
          if (terminal) await nameTerminal(terminal, name);
          return;
        }
        const [holder] = holdersOf(session, store.workspaces);
        await (holder ? nameTerminal(holder.terminal, name) : nameConversation(session, name));
      },
    }),

    pinSession: action({
      title: 'Pin',
      inPalette: false,
      menus: [{ on: 'agent', when: '(listed || resumable) && !pinned', group: '4_edit@7' }],
      argument: onSession,
      async run({ session }) {
        const stored = await conversation(session);
        if (stored) await pin(stored);
      },
    }),

    unpinSession: action({
      title: 'Unpin',
      inPalette: false,
      menus: [{ on: 'agent', when: 'pinned', group: '4_edit@7' }],
      argument: onSession,
      async run({ session }) {
        // A pin can outlast its conversation.
        const id = notes.all.has(session ?? '') ? session : (await conversation(session))?.transcript.id;
        if (id !== undefined) await notes.change(id, { pinned: undefined });
      },
    }),

    hideSession: action({
      title: 'Hide from History',
      inPalette: false,
      menus: [{ on: 'agent', when: 'listed && !live && !hidden', group: '9_close@1' }],
      argument: onSession,
      async run({ session }) {
        const stored = await conversation(session);
        if (!stored || !(await notes.change(stored.transcript.id, { hidden: true }))) return;
        ui.notify('info', l10n.t('"{0}" is hidden. Search still finds it.', titleOfSession(stored)), {
          title: l10n.t('Undo'),
          run: () => notes.change(stored.transcript.id, { hidden: undefined }),
        });
      },
    }),

    unhideSession: action({
      title: 'Unhide',
      inPalette: false,
      menus: [{ on: 'agent', when: 'hidden', group: '9_close@1' }],
      argument: onSession,
      async run({ session }) {
        const stored = await conversation(session);
        if (stored) await notes.change(stored.transcript.id, { hidden: undefined });
      },
    }),

    keepAllConversations: action({
      title: 'Keep All Conversations',
      inPalette: false,
      argument: nothing,
      async run() {
        if (!settings.keepsTranscripts())
          throw new Error(l10n.t('No copies are kept while {0} is off.', 'aiWorkspace.keepTranscripts'));
        await answerOffer(true);
        await ui.progress(l10n.t('Keeping copies…'), backup.review);
      },
    }),

    dismissKeepAll: action({
      title: 'Dismiss the Offer to Keep All Conversations',
      inPalette: false,
      argument: nothing,
      run: () => answerOffer(false),
    }),

    searchSessionsByFile: action({
      title: 'Conversations That Edited This File',
      inPalette: 'withFile',
      menus: [{ on: 'file', group: '4_search@9' }],
      secondClick: 'runs',
      argument: z.strictObject({ file: FilePath.optional() }),
      async run({ file }) {
        const edited =
          file === undefined
            ? (editor.activeFile() ?? (await ui.pickFile('open', { filters: {} })))
            : targets.path(file);
        if (edited === undefined) return;
        parts.askedFiles.add(edited);
        await ui.open({ sidebar: true, part: 'search', edited });
      },
    }),
  };
}
