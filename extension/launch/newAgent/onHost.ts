import * as l10n from '@vscode/l10n';
import { findTerminalAgent, labelOfAgent } from '../../agents';
import type { Hosts } from '../../hosts/hosts';
import { InDoubt } from '../../hosts/problems';
import type { HostTabs } from '../../hosts/tabs';
import { messageOf } from '../../system/errors';
import { FailureWithButtons, notifyFailure, type Ui } from '../../system/ui';
import type { UsedSetup } from './memory';
import { invocationOf, type Setup } from './setup';
import type { Habits } from './suggest';

export interface HostParts {
  readonly hosts: Pick<Hosts, 'all' | 'named'>;
  readonly hostTabs: Pick<HostTabs, 'attach'>;
  readonly ui: Ui;
}

/** A worktree's set-up command can take long. */
const START_MS = 30 * 60_000;

/** Undefined if the user backs out. */
export async function askHost({ hosts, ui }: HostParts): Promise<Pick<Setup, 'host'> | undefined> {
  const items = [
    { host: undefined, icon: 'vm', label: l10n.t('This machine') },
    ...hosts.all.map(({ name, connection, obstacle }) => ({
      host: name,
      icon: connection ? 'remote' : 'warning',
      label: name,
      detail: connection ? undefined : obstacle,
    })),
  ];
  const chosen = await ui.pick(items, { title: l10n.t('Host') });
  return chosen && { host: chosen.host };
}

/** `used` are the setups that were used there. Throws if it cannot be reached. */
export async function habitsOnHost(
  name: string,
  used: readonly UsedSetup[],
  { hosts, ui }: HostParts,
): Promise<Habits> {
  const connection = (await hosts.named(name)).connected();
  const { folders, agents } = await ui.progress(l10n.t('Asking {0}', name), () =>
    connection.ask('choices', {}),
  );
  const known = agents.filter((agent) => findTerminalAgent(agent));
  if (known.length === 0) throw new Error(l10n.t('{0} has no agent that this version can start.', name));
  return {
    used,
    window: undefined,
    agents: known,
    folders: [...new Set([...used.map(({ folder }) => folder), ...folders])],
  };
}

export async function askFolderOnHost(
  title: string,
  folders: readonly string[],
  ui: Ui,
): Promise<string | undefined> {
  const items = [...folders, undefined].map((folder) => ({ folder, label: folder ?? l10n.t('Name one…') }));
  const chosen = await ui.pick(items, { title });
  const prompt = l10n.t('A whole path, or one that starts with ~');
  const folder = chosen && (chosen.folder ?? (await ui.input({ title, prompt }))?.trim());
  return folder === '' ? undefined : folder;
}

/** The agent may have started, so the box must not come back. */
export class MayHaveStarted extends FailureWithButtons {}

/** It runs in a holder there, and a terminal here shows it. */
export async function startOnHost(
  name: string,
  { host, ...setup }: Setup,
  task: string,
  parts: HostParts,
): Promise<void> {
  const { hosts, hostTabs, ui } = parts;
  invocationOf(setup, task);
  const { label } = labelOfAgent(setup.agent);
  const errand = { subject: l10n.t('Your task for {0}', label), text: task, withinMs: START_MS };
  const started = await ui
    .progress(
      l10n.t('Starting {0} on {1}', label, name),
      async () =>
        (await hosts.named(name)).doOnce({ ...errand, name: 'start', argument: { ...setup, task } }),
      'toast',
    )
    .catch((error: unknown) => {
      const copy = { title: l10n.t('Copy Text'), run: () => ui.copy(task) };
      throw error instanceof InDoubt ? new MayHaveStarted(messageOf(error), task ? [copy] : []) : error;
    });
  // It has started, so the box must not come back.
  await hostTabs
    .attach(name, started.terminalId, started.name)
    .catch((error: unknown) => notifyFailure(ui, error));
}
