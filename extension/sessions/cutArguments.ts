import { resolve } from 'node:path';
import * as z from 'zod';
import { isFlag, readFlag, type TerminalAgent } from '../agents';
import { exists } from '../system/files';
import { tryParseJson } from '../system/json';

export interface RejoinedArguments {
  readonly args: readonly string[];
  /** Names of the flags that are left out. */
  readonly lostFlags: readonly string[];
}

/** More than a path or an inline config has. */
const MOST_PIECES = 200;

/**
 * Joins the values that macOS has cut at their spaces. Only JSON and a path that exists prove where a value
 * ends. Any other flag that is followed by a loose word is left out, since half a value must not be replayed.
 */
export async function rejoinCutArguments(
  words: readonly string[],
  { grammar }: TerminalAgent,
  folder: string | undefined,
): Promise<RejoinedArguments> {
  const [args, lostFlags]: [string[], string[]] = [[], []];
  const valued = [...grammar.oneValue, ...grammar.optionalValue, ...grammar.manyValues];
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? '';
    if (word === '--') return { args: [...args, ...words.slice(index)], lostFlags };
    const { name, value } = readFlag(word, grammar);
    const isUnknown = !valued.includes(name) && value === undefined;
    if (!isFlag(word) || isUnknown || grammar.switches.includes(name) || grammar.oneWord.includes(name)) {
      args.push(word);
      continue;
    }
    const rest = [...(value === undefined ? [] : [value]), ...words.slice(index + 1, index + MOST_PIECES)];
    const nextFlag = rest.findIndex((piece, at) => isFlag(piece) && (at > 0 || value === undefined));
    const loose = nextFlag < 0 ? rest.length : nextFlag;
    const proved = grammar.paths.includes(name) ? await provedLength(rest, folder) : 0;
    // A list goes on after its first path, and an open quote or bracket after the next flag.
    const isWhole = grammar.manyValues.includes(name) ? proved >= loose : proved > 0;
    const isSingle = loose <= 1 && !isOpen(rest[0] ?? '');
    const length = isWhole ? proved : loose;
    if (loose === 0) args.push(word);
    else if (isWhole || isSingle) args.push(`${name}=${rest.slice(0, length).join(' ')}`);
    else lostFlags.push(name);
    index += length - (value === undefined ? 0 : 1);
    // What looks like a flag may lie inside the lost value, and must not come back as one.
    if (loose > 0 && !isWhole && isOpen(rest.slice(0, loose).join(' '))) break;
  }
  return { args, lostFlags };
}

/** The most pieces that make JSON, or the path of something that exists. */
async function provedLength(pieces: readonly string[], folder: string | undefined): Promise<number> {
  const joined = pieces.map((_, index) => pieces.slice(0, index + 1).join(' '));
  if (pieces[0]?.startsWith('{')) return joined.findIndex((text) => tryParseJson(z.object({}), text)) + 1;
  // Pieces that are no path can make a name that is too long.
  const found = joined.map((path) => exists(resolve(folder ?? '/', path)).catch(() => false));
  return (await Promise.all(found)).lastIndexOf(true) + 1;
}

function isOpen(text: string): boolean {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return count(/[([{]/g) !== count(/[)\]}]/g) || count(/"/g) % 2 === 1;
}
