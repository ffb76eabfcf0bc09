import { z } from 'zod';
import { EditedText } from '../../changes/diff';
import type { ChangesOnDemand } from '../../changes/onDemand';
import type { History } from '../../history/port';
import { readWhole } from '../../history/transcripts/pages';
import type { Hosts } from '../../hosts/hosts';
import { tryParseJson } from '../../system/json';
import type { Editor } from '../../windows/editor';
import { FileVersion, readFileVersion } from '../../worktrees/diff';
import { WholeEntry } from './transcriptPane';

interface Parts {
  readonly history: History;
  readonly hosts: Pick<Hosts, 'placeOf'>;
  readonly changes: ChangesOnDemand;
  readonly editor: Pick<Editor, 'isTrusted'>;
}

/** The text of a `MadeText`. */
export async function readMadeText(
  key: string,
  { history, hosts, changes, editor }: Parts,
): Promise<string | undefined> {
  const wanted = tryParseJson(z.union([EditedText, WholeEntry, FileVersion]), key);
  if (!wanted) return undefined;
  if ('side' in wanted) return (await changes.load()).diffs.text(wanted);
  if ('root' in wanted) return editor.isTrusted() ? readFileVersion(wanted) : undefined;
  const place = hosts.placeOf(wanted.session);
  if (place) return place.host.connected().ask('readWhole', { ...wanted, session: place.id });
  const session = await history.find(wanted.session);
  return session && readWhole(history, session, wanted.position);
}
