import * as l10n from '@vscode/l10n';
import { needleOf } from '../../../shared/matches';
import type { Home, Transcript } from '../../agents';
import { messageOf } from '../../system/errors';
import { paced } from '../../system/pace';
import type { HomeHistory } from '../homeHistory';
import type { HomeIndex, Visitor } from '../index/homeIndex';
import { bitsOf, mayHold, SignatureMaker } from '../index/signatures';
import type { Candidate, Place, Scanned, ScanRequest } from '../port';
import { nameOfFile } from './editedFile';
import { Matcher, type Passage } from './matcher';
import { snippetOf, snippetOfPath } from './snippet';

const PROGRESS_MS = 100;

interface Needle {
  readonly bytes: Buffer;
  readonly bits: readonly number[];
}

/** Goes through the candidates in their order, and brings the index of each up to date on the way. */
export async function* scan(
  candidates: readonly Candidate[],
  { whole, file }: ScanRequest,
  historyOf: (home: Home) => HomeHistory,
  signal?: AbortSignal,
): AsyncGenerator<Scanned> {
  const needles = new Map<string, Needle>();
  const needleFor = (text: string): Needle => {
    const bytes = needles.has(text) ? undefined : Buffer.from(text);
    if (bytes) needles.set(text, { bytes, bits: bitsOf(bytes) });
    return needles.get(text) as Needle;
  };
  const name = file === undefined ? undefined : needleFor(needleOf(nameOfFile(file)));
  const problems: string[] = [];
  const indexes = new Set<HomeIndex>();
  const pace = paced(signal);
  let [firstReadings, reportedAt] = [0, performance.now()];
  const visiting = {
    signal,
    onFirstReading: () => firstReadings++,
    onProblem: (problem: string) => problems.push(problem),
  };

  async function search({
    home,
    transcript,
    needles: texts,
    paths = [],
  }: Candidate): Promise<Place | undefined | false> {
    const history = historyOf(home);
    const { index } = history;
    indexes.add(index);
    const unreadable = (member: Transcript, error: unknown): [] => {
      signal?.throwIfAborted();
      problems.push(l10n.t('Could not search {0}: {1}', member.file, messageOf(error)));
      return [];
    };
    const subagents = await history
      .subagentsOf(transcript)
      .catch((error: unknown) => unreadable(transcript, error));
    const family = [transcript, ...subagents];
    const wanted = texts.map(needleFor);
    const mayHave = (member: Transcript, { bits }: Needle): boolean => {
      const signature = index.signatures.get(member);
      return !signature || mayHold(signature, bits);
    };
    const all = name ? [...wanted, name] : wanted;
    if (!all.every((needle) => family.some((member) => mayHave(member, needle)))) return false;

    const matcher = new Matcher({
      needles: wanted.map(({ bytes }) => bytes),
      whole: needleFor(whole).bytes,
      file: name && { paths, name: name.bytes },
    });
    for (const member of family) {
      if (matcher.isDone || !all.some((needle) => mayHave(member, needle))) continue;
      await look(index, member, matcher, member !== transcript, visiting).catch((error: unknown) =>
        unreadable(member, error),
      );
      await pace();
    }
    return matcher.isHit && placeOf(matcher, [whole, ...texts]);
  }

  try {
    for (const [index, candidate] of candidates.entries()) {
      const place = candidate.needles.length === 0 && !name ? undefined : await search(candidate);
      for (const problem of problems.splice(0)) yield { problem };
      if (place !== false) yield { hit: index, place };
      signal?.throwIfAborted();
      if (firstReadings === 0 || performance.now() - reportedAt < PROGRESS_MS) continue;
      [firstReadings, reportedAt] = [0, performance.now()];
      yield { done: index + 1 };
    }
  } finally {
    for (const { signatures } of indexes) signatures.save();
  }
}

async function look(
  index: HomeIndex,
  transcript: Transcript,
  matcher: Matcher,
  isSubagents: boolean,
  visiting: Omit<Visitor, 'take'>,
): Promise<void> {
  const maker = index.signatures.isWorthMaking(transcript) ? new SignatureMaker() : undefined;
  const take: Visitor['take'] = (section) => {
    if (matcher.isDone && !maker) return;
    const folded = section('folded');
    maker?.add(folded);
    if (!matcher.isDone) matcher.take(folded, section, isSubagents);
  };
  await index.visit(transcript, { ...visiting, take });
  if (maker) index.signatures.set(transcript, maker.finish());
}

function placeOf({ best, edit }: Matcher, needles: readonly string[]): Place | undefined {
  const passage: Passage | undefined = best ?? edit;
  if (!passage) return undefined;
  const { kind, position, text, isSubagents } = passage;
  const snippet = (best && snippetOf(text, ...needles)) ?? snippetOfPath(text);
  if (kind === 'user' || kind === 'assistant') return { kind: 'message', role: kind, position, snippet };
  const hasEntry = !isSubagents && (kind === 'command' || kind === 'file');
  return { kind, position: hasEntry ? position : undefined, snippet };
}
