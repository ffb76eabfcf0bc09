import { randomUUID } from 'node:crypto';
import * as l10n from '@vscode/l10n';
import {
  type AgentTerminal,
  FORMAT_VERSION,
  Name,
  type PlainTerminal,
  type Workspace,
} from '../../shared/model';
import type { HomeRef, Invocation } from '../agents';
import { derivedName, folderName } from '../agents/defaultNames';
import { parseValue } from '../system/json';
import { sameName, unusedName } from './lookup';
import type { PrivateValues } from './privateValues';

export function workspaceNameProblem(name: string, others: readonly Workspace[]): string | undefined {
  const parsed = parseValue(Name, name);
  if (!parsed.ok) return parsed.reason;
  const twin = others.find((other) => sameName(other.name, name));
  return twin && l10n.t('A workspace named "{0}" already exists.', twin.name);
}

export function newWorkspace(name: string, now: number): Workspace {
  return { version: FORMAT_VERSION, id: randomUUID(), name: name.trim(), lastActiveAt: now, terminals: [] };
}

export function terminalNameFor(cwd: string, workspace: Workspace): string {
  return terminalNameFrom(folderName(cwd), workspace);
}

export function terminalNameFrom(text: string, workspace: Workspace): string {
  return unusedName(derivedName(text), workspace.terminals);
}

export function newPlainTerminal(name: string, cwd: string): PlainTerminal {
  return { kind: 'plain', id: randomUUID(), name, cwd };
}

export async function newAgentTerminal(
  place: HomeRef & Pick<AgentTerminal, 'name' | 'namedBy' | 'cwd'>,
  { start, flags, fullAccess }: Invocation,
  privateValues: PrivateValues,
): Promise<AgentTerminal> {
  return {
    kind: 'agent',
    id: randomUUID(),
    namedBy: 'default',
    ...place,
    ...(place.namedBy === 'user' && start.kind !== 'new' && { nameIsNewest: true }),
    ...(start.kind === 'resume' && { session: { id: start.id, recorded: true } }),
    flags: await privateValues.conceal(flags),
    fullAccess,
    startedWith: { at: Date.now(), folder: place.cwd },
  };
}
