import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import type { AgentSettings } from '../agents/settings';
import type { Holders } from '../holder/port';
import type { AgentState } from '../sessions/state/agentState';
import type { AgentStates } from '../sessions/state/agentStates';
import { bootTime } from '../system/boot';
import { hasCode, type ReportError } from '../system/errors';
import type { Disposable } from '../system/events';
import type { Ui } from '../system/ui';
import type { Presence } from '../windows/presence';
import { changeWorkspace } from '../workspaces/edits';
import type { WorkspaceStore } from '../workspaces/store';

interface Parts {
  /** The dead windows whose place this one took. */
  readonly predecessors: readonly Presence[];
  readonly dataFolder: string;
  readonly store: WorkspaceStore;
  readonly agentStates: AgentStates;
  readonly holders: Pick<Holders, 'obstacle'>;
  readonly settings: Pick<AgentSettings, 'keepsAlive' | 'setKeepsAlive'>;
  readonly ui: Ui;
  readonly reportError: ReportError;
}

/** Offers to keep agents alive, once ever: when an agent comes back whose turn the editor's end has cut off. */
export function offerKeepingAlive(parts: Parts): Disposable {
  const { predecessors, dataFolder, store, agentStates, holders, settings, ui, reportError } = parts;
  const startedAt = Date.now();
  const candidates = new Set(
    predecessors.flatMap(({ terminals }) => terminals.flatMap(({ id, running }) => (running ? id : []))),
  );

  async function offer({ title, saved, session }: AgentState): Promise<void> {
    const cutOffAt = session?.activity?.state === 'idle' ? (session.activity.cutOffAt ?? 0) : 0;
    if (!saved || saved.workspace.keepAlive !== undefined || settings.keepsAlive()) return;
    // No holder lives through a reboot.
    if (cutOffAt > startedAt || cutOffAt < (await bootTime()) || (await holders.obstacle()) !== undefined)
      return;
    try {
      await writeFile(join(dataFolder, 'keep-alive-offered'), '', { flag: 'wx', mode: 0o600 });
    } catch (error) {
      if (hasCode(error, 'EEXIST')) return;
      throw error;
    }
    const { id, name } = saved.workspace;
    ui.notify(
      'info',
      l10n.t(
        'The editor closed in the middle of a turn of "{0}". Agents can keep running without it, from their next start. They then spend tokens unseen.',
        title,
      ),
      { title: l10n.t('Keep Agents Running'), run: () => settings.setKeepsAlive(true) },
      {
        title: l10n.t('Only in "{0}"', name),
        run: () => store.update(id, changeWorkspace({ keepAlive: true })),
      },
    );
  }

  return agentStates.onDidChange(() => {
    for (const id of candidates) {
      const state = agentStates.ofTerminal(id);
      if (state?.status !== 'interrupted' || state.place.kind !== 'tab') continue;
      candidates.delete(id);
      offer(state).catch(reportError);
    }
  });
}
