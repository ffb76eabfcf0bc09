import type { Home, Transcript } from '../../agents';
import { compareCopies, type Copy } from '../copies';
import type { History } from '../port';
import type { KeptCopies } from './keptCopies';

interface Parts {
  readonly history: Pick<History, 'homes' | 'locate'>;
  readonly copies: KeptCopies;
}

/** The file that a kept copy is to follow: that in `own`, unless the conversation has gone on in another account. */
export async function locateLatest(
  id: string,
  own: Home,
  { history, copies }: Parts,
): Promise<{ home: Home; transcript: Transcript | undefined }> {
  const others = history.homes().filter(({ agent, folder }) => agent === own.agent && folder !== own.folder);
  const locate = async (home: Home): ReturnType<typeof locateLatest> => ({
    home,
    transcript: await history.locate(id, home),
  });
  const [first, ...rest] = await Promise.all([locate(own), ...others.map(locate)]);
  const copyOf = ({ file }: Transcript): Copy => copies.asCopy(id, file);
  let latest = first;
  // Once its own has gone, another account's is what was left behind there.
  for (const other of rest)
    if (
      latest.transcript &&
      other.transcript &&
      (await compareCopies(copyOf(other.transcript), copyOf(latest.transcript))) > 0
    )
      latest = other;
  const wentOnIn =
    latest.transcript && (await copies.homeAheadOf(id, latest.transcript.file, latest.home.folder));
  return wentOnIn === undefined ? latest : { home: { ...own, folder: wentOnIn }, transcript: undefined };
}
