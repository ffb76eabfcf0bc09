import type { AgentTerminal } from '../../shared/model';
import { type Archive, homeFolderOf, terminalAgentOf } from '../agents';
import { type Copy, copyIn, lastWorkAt, standingOf } from '../history/copies';
import type { AccountDoubt } from './planRestore';

export interface AccountFacts {
  /** Its agent's config folders. */
  readonly folders: readonly string[];
  /** The one that it was last seen to run in. */
  readonly ranIn: string | undefined;
  readonly kept?: { readonly copy: Copy; readonly homeFolder: string | undefined };
  readonly archiveIn: (folder: string) => Archive;
  readonly userHome: string;
}

/** A prompt is noted a moment before or after its record is written. */
const PROMPT_SLACK_MS = 60_000;

/** The config folder that has the most of a conversation, which is the terminal's own unless that is stale. */
export async function lastAccountOf(
  terminal: Pick<AgentTerminal, 'agent' | 'home'>,
  id: string,
  { folders, ranIn, kept, archiveIn, userHome }: AccountFacts,
): Promise<{ readonly folder: string; readonly doubt?: AccountDoubt }> {
  const saved = homeFolderOf(terminal, userHome);
  const known = [saved, ...folders, ranIn ?? saved, kept?.homeFolder ?? saved];
  if (new Set(known).size === 1 || !terminalAgentOf(terminal.agent).accounts) return { folder: saved };
  // The file that a move leaves behind is the first to expire.
  const hasLeft =
    ranIn !== undefined &&
    ranIn !== saved &&
    !(await archiveIn(saved).find(id)) &&
    (await archiveIn(ranIn).find(id));
  const own = hasLeft ? ranIn : saved;
  const all = new Set([own, ...known]);

  const copies: { folder: string; copy: Copy }[] = [];
  for (const folder of all) {
    const transcript = await archiveIn(folder).find(id);
    // The kept copy would be put back there.
    const standIn = folder === own || folder === kept?.homeFolder ? kept?.copy : undefined;
    const copy = transcript ? copyIn(archiveIn(folder), transcript) : standIn;
    if (copy) copies.push({ folder, copy });
  }
  const [first, ...others] = copies;
  if (!first) return { folder: own };
  let [latest, hasDiverged] = [first, false];
  for (const other of others) {
    const standing = await standingOf(latest.copy, other.copy);
    hasDiverged ||= standing === 'outrun';
    if (standing !== 'current') latest = other;
  }

  const { folder } = latest;
  if (first.folder !== own) return { folder: own, doubt: { kind: 'expired', folder, goneFrom: own } };
  if (hasDiverged) return { folder: saved, doubt: { kind: 'diverged', folder, own } };
  for (const goneFrom of all) {
    if (copies.some((each) => each.folder === goneFrom)) continue;
    const promptedAt = (
      await archiveIn(goneFrom)
        .promptTimes?.()
        .catch(() => undefined)
    )?.get(id);
    if (promptedAt !== undefined && promptedAt > (await lastWorkAt(latest.copy)) + PROMPT_SLACK_MS)
      return { folder: saved, doubt: { kind: 'expired', folder, goneFrom } };
  }
  return { folder };
}
