import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as l10n from '@vscode/l10n';
import { sizeInWords } from '../../shared/sizeInWords';
import { messageOf } from '../system/errors';
import { printable } from '../system/printable';
import { shortList } from '../system/text';
import type { PickItem } from '../system/ui';
import { type ParsedSnapshot, rowsOf } from './format';
import { readSnapshot, type StoredSnapshot } from './store';

export interface Listed extends PickItem {
  readonly stored: StoredSnapshot;
  /** Absent if it cannot be read, or was not. */
  readonly content?: ParsedSnapshot;
}

/** A schedule without `--auto` can have left thousands. Older ones are listed by their time alone. */
const MANUAL_READ = 30;

export function labelOf({ file, kind, savedAt }: StoredSnapshot): string {
  const names = {
    latest: l10n.t('Latest'),
    earlier: l10n.t('Earlier'),
    manual: l10n.t('Taken by hand'),
    'before-crash': l10n.t('Before the last stop'),
    named: basename(file),
  };
  return `${names[kind]} · ${new Date(savedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}`;
}

/** Each with what it holds. An automatic one is left out where a copy of it has a name that says more. */
export async function listSnapshots(all: readonly StoredSnapshot[]): Promise<Listed[]> {
  const unread = new Set(all.filter(({ kind }) => kind === 'manual').slice(MANUAL_READ));
  const listed: Listed[] = [];
  for (const stored of all)
    listed.push({ stored, label: labelOf(stored), ...(!unread.has(stored) && (await describe(stored))) });
  const keptApart = listed.filter(({ stored: { kind } }) => kind === 'manual' || kind === 'before-crash');
  return listed.filter(
    ({ stored: { kind }, content }) =>
      !content ||
      (kind !== 'latest' && kind !== 'earlier') ||
      !keptApart.some((other) => isDeepStrictEqual(other.content, content)),
  );
}

async function describe({ file }: StoredSnapshot): Promise<Partial<Listed>> {
  try {
    const content = await readSnapshot(file);
    const count = rowsOf(content).length;
    const projects = shortList(content.groups.map(({ name }) => printable(name)));
    const amount = count === 1 ? l10n.t('1 conversation') : l10n.t('{0} conversations', count);
    return { content, description: [amount, projects].filter(Boolean).join(' · ') };
  } catch (error) {
    return { icon: 'warning', detail: messageOf(error) };
  }
}

export function keptInWords({ count, bytes }: { readonly count: number; readonly bytes: number }): string {
  return l10n.t('Transcripts kept from expiry: {0} ({1})', count, sizeInWords(bytes));
}
