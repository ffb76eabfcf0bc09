import { RANKS, type Terms } from './port';

/** Holders outlive updates. So a message keeps its meaning for good, and an unknown one is ignored. */
export const PROTOCOL_VERSION = 1;

export interface Size {
  readonly cols: number;
  readonly rows: number;
}

export type ToHolder =
  | {
      readonly type: 'attach';
      readonly pid: number;
      readonly size: Size;
      /** The values of the linked variables in the client's terminal. */
      readonly sockets: Readonly<Record<string, unknown>>;
    }
  | { readonly type: 'resize'; readonly size: Size }
  | { readonly type: 'continue' }
  /** Sent again, it changes the terms. */
  | { readonly type: 'keep'; readonly terms: Terms }
  | { readonly type: 'stop' };

export type FromHolder =
  | { readonly type: 'kept' | 'refused' | 'displaced' | 'suspended' }
  | { readonly type: 'exited'; readonly code: number };

/** The variables that name a socket of the terminal's, each with the name of its link. */
export const LINKED_VARIABLES = {
  VSCODE_IPC_HOOK_CLI: 'cli',
  SSH_AUTH_SOCK: 'ssh',
  VSCODE_GIT_IPC_HANDLE: 'git',
} as const;

/** A screen's memory grows with its cells. */
const MAX_SIDE = 2000;

// By hand, since zod would add a fifth to a holder's memory.
const fieldsOf = (value: unknown): Record<string, unknown> =>
  typeof value === 'object' && value !== null ? { ...value } : {};

const isCount = (value: unknown): value is number => Number.isInteger(value) && Number(value) > 0;

function parseSize(value: unknown): Size | undefined {
  const { cols, rows } = fieldsOf(value);
  if (!isCount(cols) || !isCount(rows)) return undefined;
  return { cols: Math.min(cols, MAX_SIDE), rows: Math.min(rows, MAX_SIDE) };
}

function parseTerms(value: unknown): Terms | undefined {
  const { rank: name, stays, watches } = fieldsOf(value);
  const rank = RANKS.find((each) => each === name);
  return rank && { rank, stays: typeof stays === 'boolean' ? stays : undefined, watches: watches === true };
}

export function parseToHolder(value: unknown): ToHolder | undefined {
  const { type, pid, sockets, ...rest } = fieldsOf(value);
  const [size, terms] = [parseSize(rest.size), parseTerms(rest.terms)];
  if (type === 'attach')
    return size && isCount(pid) ? { type, pid, size, sockets: fieldsOf(sockets) } : undefined;
  if (type === 'resize') return size && { type, size };
  if (type === 'keep') return terms && { type, terms };
  return type === 'continue' || type === 'stop' ? { type } : undefined;
}

export function parseFromHolder(value: unknown): FromHolder | undefined {
  const { type, code } = fieldsOf(value);
  if (type === 'exited') return typeof code === 'number' ? { type, code } : undefined;
  const isPlain = type === 'kept' || type === 'refused' || type === 'displaced' || type === 'suspended';
  return isPlain ? { type } : undefined;
}
