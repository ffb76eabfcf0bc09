import { win32 } from 'node:path';
import * as l10n from '@vscode/l10n';
import { needleOf } from '../../../shared/matches';
import type { Home, Transcript } from '../../agents';
import { messageOf } from '../../system/errors';
import { type Pace, paced } from '../../system/pace';
import type { HomeHistory } from '../homeHistory';
import type { HomeIndex, Visitor } from '../index/homeIndex';
import { bitsOf, mayHold, SignatureMaker } from '../index/signatures';
import type { Candidate, Place, Scanned } from '../port';
import { Matcher } from './matcher';
import { snippetOf, snippetOfPath } from './snippet';

const PROGRESS_MS = 100;

/** Goes through the candidates in their order, and brings the index of each up to date on the way. */
export async function* scan(
  candidates: readonly Candidate[],
  whole: string,
  historyOf: (home: Home) => HomeHistory,
  signal?: AbortSignal,
): AsyncGenerator<Scanned> {
  const scanner = new Scanner(whole, signal);
  const indexes = new Set<HomeIndex>();
  let reportedAt = performance.now();
  try {
    for (const [at, candidate] of candidates.entries()) {
      signal?.throwIfAborted();
      const history = historyOf(candidate.home);
      indexes.add(history.index);
      const matcher = await scanner.search(candidate, history);
      for (const problem of scanner.problems.splice(0)) yield { problem };
      if (matcher?.isHit) yield { hit: at, place: placeOf(matcher, [whole, ...candidate.needles]) };
      if (!scanner.hasReadAnew || performance.now() - reportedAt < PROGRESS_MS) continue;
      [scanner.hasReadAnew, reportedAt] = [false, performance.now()];
      yield { done: at + 1 };
    }
  } finally {
    for (const { signatures } of indexes) signatures.save();
  }
}

interface Needle {
  readonly bytes: Buffer;
  readonly bits: readonly number[];
}

class Scanner {
  readonly problems: string[] = [];
  hasReadAnew = false;
  readonly #needles = new Map<string, Needle>();
  readonly #pace: Pace;

  constructor(
    private readonly whole: string,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.#pace = paced(signal);
  }

  /** Undefined if the signatures rule the conversation out. */
  async search(
    { transcript, needles, paths }: Candidate,
    history: HomeHistory,
  ): Promise<Matcher | undefined> {
    const words = needles.map(this.#needleFor);
    const names = paths.map((path) => this.#needleFor(needleOf(win32.basename(path))));
    const { index } = history;
    const isInLabel = words.length + names.length === 0;
    const family = isInLabel
      ? []
      : [transcript, ...(await history.subagentsOf(transcript).catch(this.#note(transcript)))];
    const signatures = family.map((member) => index.signatures.get(member));
    const isPossible = (needle: Needle): boolean =>
      signatures.some((signature) => mayHave(signature, needle));
    if (!words.every(isPossible) || (names.length > 0 && !names.some(isPossible))) return undefined;

    const bytesOf = ({ bytes }: Needle): Buffer => bytes;
    const whole = bytesOf(this.#needleFor(this.whole));
    const matcher = new Matcher({ needles: words.map(bytesOf), whole, paths, names: names.map(bytesOf) });
    for (const [at, member] of family.entries()) {
      if (matcher.isDone || ![...words, ...names].some((needle) => mayHave(signatures[at], needle))) continue;
      await this.#look(index, member, matcher, at > 0).catch(this.#note(member));
      await this.#pace();
    }
    return matcher;
  }

  async #look(
    index: HomeIndex,
    transcript: Transcript,
    matcher: Matcher,
    isSubagents: boolean,
  ): Promise<void> {
    const maker = index.signatures.isWorthMaking(transcript) ? new SignatureMaker() : undefined;
    const take: Visitor['take'] = (section) => {
      if (matcher.isDone && !maker) return;
      const folded = section('folded');
      maker?.add(folded);
      if (!matcher.isDone) matcher.take(folded, section, isSubagents);
    };
    await index.visit(transcript, {
      take,
      signal: this.signal,
      onFirstReading: () => (this.hasReadAnew = true),
      onProblem: (problem) => this.problems.push(problem),
    });
    if (maker) index.signatures.set(transcript, maker.finish());
  }

  readonly #needleFor = (text: string): Needle => {
    const needle = this.#needles.get(text) ?? { bytes: Buffer.from(text), bits: bitsOf(Buffer.from(text)) };
    this.#needles.set(text, needle);
    return needle;
  };

  #note({ file }: Transcript): (error: unknown) => [] {
    return (error) => {
      this.signal?.throwIfAborted();
      this.problems.push(l10n.t('Could not search {0}: {1}', file, messageOf(error)));
      return [];
    };
  }
}

function mayHave(signature: Uint8Array | undefined, { bits }: Needle): boolean {
  return !signature || mayHold(signature, bits);
}

function placeOf({ best, edit }: Matcher, needles: readonly string[]): Place | undefined {
  const passage = best ?? edit;
  if (!passage) return undefined;
  const { kind, position, text, isSubagents } = passage;
  const snippet = (best && snippetOf(text, ...needles)) ?? snippetOfPath(text);
  if (kind === 'user' || kind === 'assistant') return { kind: 'message', role: kind, position, snippet };
  const hasEntry = !isSubagents && (kind === 'command' || kind === 'file');
  return { kind, position: hasEntry ? position : undefined, snippet };
}
