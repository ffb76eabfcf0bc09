import * as l10n from '@vscode/l10n';
import type { Role, RoleKind, Workspace } from '../../shared/model';
import type { Ui } from '../system/ui';
import { membersOf, roleNameProblem, rolesOf } from '../workspaces/roles';

const wordFor = (kind: RoleKind): string => (kind === 'worker' ? l10n.t('Worker') : l10n.t('Orchestrator'));

export function askRoleName(ui: Ui, workspace: Workspace, role?: Role): Promise<string | undefined> {
  const others = rolesOf(workspace).filter(({ id }) => id !== role?.id);
  return ui.input({
    title: l10n.t('Name of the role'),
    value: role?.name,
    problemOf: (text) => roleNameProblem(text, others),
  });
}

export async function askRoleKind(ui: Ui): Promise<RoleKind | undefined> {
  const items = [
    {
      value: 'worker',
      label: wordFor('worker'),
      description: l10n.t('Takes tasks and reports their results'),
    },
    {
      value: 'orchestrator',
      label: wordFor('orchestrator'),
      description: l10n.t('Proposes a team and hands out tasks'),
    },
  ] as const;
  return (await ui.pick(items, { title: l10n.t('What kind of role?') }))?.value;
}

export async function pickRole(
  ui: Ui,
  workspace: Workspace,
  title: string,
  offerNone = false,
): Promise<Role | 'new' | 'none' | undefined> {
  const holdersOf = ({ id }: Role): string[] =>
    membersOf(workspace).flatMap(({ role, terminal }) => (role.id === id ? terminal.name : []));
  const items = [
    ...rolesOf(workspace).map((role) => ({
      value: role,
      label: role.name,
      description: [wordFor(role.kind), ...holdersOf(role)].join(' · '),
    })),
    { value: 'new' as const, icon: 'add', label: l10n.t('New role…') },
    ...(offerNone ? [{ value: 'none' as const, icon: 'circle-slash', label: l10n.t('No role') }] : []),
  ];
  return (await ui.pick(items, { title }))?.value;
}
