import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import * as l10n from '@vscode/l10n';
import {
  type AgentTerminal,
  FORMAT_VERSION,
  Name,
  type PlainTerminal,
  type Workspace,
} from '../../shared/model';
import type { HomeRef, Invocation } from '../agents';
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

/** Leaves room for a number within the limit on names. */
const LONGEST_DERIVED_NAME = 60;

export function terminalNameFor(cwd: string, workspace: Workspace): string {
  const folder = basename(cwd)
    .replace(/\p{Cc}/gu, ' ')
    .trim();
  return unusedName(
    Array.from(folder || cwd)
      .slice(0, LONGEST_DERIVED_NAME)
      .join(''),
    workspace.terminals,
  );
}

export function newPlainTerminal(name: string, cwd: string): PlainTerminal {
  return { kind: 'plain', id: randomUUID(), name, cwd };
}

export async function newAgentTerminal(
  place: HomeRef & { readonly name: string; readonly cwd: string },
  { start, flags, fullAccess }: Invocation,
  privateValues: PrivateValues,
): Promise<AgentTerminal> {
  return {
    kind: 'agent',
    id: randomUUID(),
    ...place,
    ...(start.kind === 'resume' && { session: { id: start.id, recorded: true } }),
    flags: await privateValues.conceal(flags),
    fullAccess,
  };
}
