import { randomUUID } from 'node:crypto';
import * as l10n from '@vscode/l10n';
import { type AgentTerminal, Name, type Role, type SavedTerminal, type Workspace } from '../../shared/model';
import { parseValue } from '../system/json';
import { changeAgent, type Edit, editTerminal } from './edits';
import { findByReference, type Located, sameName } from './lookup';

/** A terminal with a role. */
export interface Member {
  readonly workspace: Workspace;
  readonly terminal: AgentTerminal;
  readonly role: Role;
}

/** The id names the role's file, and so its editor tab. */
export function newRoleId(name: string): string {
  const words = name
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? ['role'];
  return `${words.join('-').slice(0, 40)}-${randomUUID().slice(0, 8)}`;
}

export function rolesOf({ roles = [] }: Workspace): readonly Role[] {
  return roles;
}

export function hasTeam(workspace: Workspace): boolean {
  return rolesOf(workspace).length > 0;
}

/** An Undo or a hand edit can leave two orchestrators in a file. Only the first counts. */
export function membersOf(workspace: Workspace): Member[] {
  const members = workspace.terminals.flatMap((terminal) => {
    if (terminal.kind !== 'agent') return [];
    const role = rolesOf(workspace).find(({ id }) => id === terminal.roleId);
    return role ? { workspace, terminal, role } : [];
  });
  const orchestrator = members.find(isOrchestrator);
  return members.filter((member) => member === orchestrator || !isOrchestrator(member));
}

export function memberOf(located: Located | undefined): Member | undefined {
  return located && membersOf(located.workspace).find(({ terminal }) => terminal.id === located.terminal.id);
}

export function orchestratorOf(workspace: Workspace): Member | undefined {
  return membersOf(workspace).find(isOrchestrator);
}

export function isOrchestrator({ role }: Member): boolean {
  return role.kind === 'orchestrator';
}

export function roleNameProblem(name: string, others: readonly Role[]): string | undefined {
  const parsed = parseValue(Name, name);
  if (!parsed.ok) return parsed.reason;
  const twin = others.find((other) => sameName(other.name, name));
  return twin && l10n.t('A role named "{0}" already exists.', twin.name);
}

/** Adds the role, or replaces the one with its id. */
export const putRole =
  (role: Role): Edit =>
  (workspace) => {
    const roles = rolesOf(workspace);
    const others = roles.filter(({ id }) => id !== role.id);
    const problem = roleNameProblem(role.name, others);
    if (problem !== undefined) throw new Error(problem);
    const replaced = roles.map((each) => (each.id === role.id ? { ...each, ...role } : each));
    return { ...workspace, roles: others.length === roles.length ? [...roles, role] : replaced };
  };

export const removeRole =
  (roleId: string): Edit =>
  (workspace) => ({
    ...workspace,
    roles: rolesOf(workspace).filter(({ id }) => id !== roleId),
    terminals: workspace.terminals.map((terminal) =>
      terminal.kind === 'agent' && terminal.roleId === roleId ? { ...terminal, roleId: undefined } : terminal,
    ),
  });

export function assignmentProblem(workspace: Workspace, role: Role, terminalId?: string): string | undefined {
  const holder = role.kind === 'orchestrator' ? orchestratorOf(workspace)?.terminal : undefined;
  if (!holder || holder.id === terminalId) return undefined;
  return l10n.t(
    '"{0}" is the orchestrator of "{1}" already, and there can be only one.',
    holder.name,
    workspace.name,
  );
}

/** Without a role, the terminal loses the one it has. */
export const assignRole =
  (terminalId: string, role: Role | undefined): Edit =>
  (workspace) => {
    const problem = role && assignmentProblem(workspace, role, terminalId);
    if (problem !== undefined) throw new Error(problem);
    return editTerminal(terminalId, changeAgent({ roleId: role?.id }))(workspace);
  };

export const allowRoleIn =
  (folder: string, allowed: boolean | undefined): Edit =>
  (workspace) => {
    const { [folder]: before, ...others } = workspace.roleFolders ?? {};
    return { ...workspace, roleFolders: allowed === undefined ? others : { ...others, [folder]: allowed } };
  };

/** The terminals as they arrive in `target`: each with the role of the same name there, if it can have it. */
export function carryRoles(moving: readonly Located[], target: Workspace): SavedTerminal[] {
  let hasOrchestrator = orchestratorOf(target) !== undefined;
  return moving.map((located) => {
    const { terminal, workspace } = located;
    if (workspace.id === target.id || terminal.kind !== 'agent' || terminal.roleId === undefined)
      return terminal;
    const before = memberOf(located)?.role;
    const role = before && rolesOf(target).find(({ name }) => sameName(name, before.name));
    if (role?.kind !== 'orchestrator') return { ...terminal, roleId: role?.id };
    const roleId = hasOrchestrator ? undefined : role.id;
    hasOrchestrator = true;
    return { ...terminal, roleId };
  });
}

export function roleNamed(workspace: Workspace, reference: string): Role {
  const [role] = findByReference(rolesOf(workspace), reference);
  if (!role) throw new Error(l10n.t('"{0}" has no role "{1}".', workspace.name, reference));
  return role;
}
