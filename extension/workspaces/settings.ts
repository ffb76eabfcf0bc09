import * as l10n from '@vscode/l10n';
import { z } from 'zod';
import { TerminalLocation, type Workspace } from '../../shared/model';
import type { PickItem, Ui } from '../system/ui';

/** What a workspace can set for itself. `global` follows the editor's setting. */
export const WorkspaceSettings = z.object({
  terminalLocation: z.enum(['global', ...TerminalLocation.options]).optional(),
  keepAlive: z.union([z.boolean(), z.literal('global')]).optional(),
});
type WorkspaceSettings = z.infer<typeof WorkspaceSettings>;

export function asStored({
  terminalLocation,
  keepAlive,
}: WorkspaceSettings): Pick<Workspace, keyof WorkspaceSettings> {
  return {
    ...(terminalLocation !== undefined && {
      terminalLocation: terminalLocation === 'global' ? undefined : terminalLocation,
    }),
    ...(keepAlive !== undefined && { keepAlive: keepAlive === 'global' ? undefined : keepAlive }),
  };
}

export async function pickSetting(workspace: Workspace, ui: Ui): Promise<WorkspaceSettings | undefined> {
  function itemsFor<Key extends keyof WorkspaceSettings>(
    key: Key,
    group: string,
    choices: readonly (readonly [WorkspaceSettings[Key], string])[],
  ): (PickItem & { setting: WorkspaceSettings })[] {
    return choices.map(([value, label]) => ({
      setting: { [key]: value },
      group,
      label,
      description: value === (workspace[key] ?? 'global') ? l10n.t('current') : undefined,
    }));
  }
  const items = [
    ...itemsFor('terminalLocation', l10n.t('where terminals open'), [
      ['global', l10n.t('Follow the global setting')],
      ['editor', l10n.t('Editor area')],
      ['panel', l10n.t('Terminal panel')],
    ]),
    ...itemsFor('keepAlive', l10n.t('when the editor quits'), [
      ['global', l10n.t('Agents follow the global setting')],
      [true, l10n.t('Agents keep running')],
      [false, l10n.t('Agents stop')],
    ]),
  ];
  return (await ui.pick(items, { title: l10n.t('Settings of "{0}"', workspace.name) }))?.setting;
}
