// An edit that wrote the whole file.
import type { Edit } from '../../agents';
import { differences } from '../../system/differences';
import type { Change } from './change';
import { type Alphabet, isAlike, type Lines, replaceLines, textOf, textsOf, withoutReturns } from './lines';
import { sightingInFile } from './locate';
import { outlineOf } from './outline';

/** The changes from one whole file to another. */
export function between(before: Lines, after: Lines): Change[] {
  const file = [...before];
  return differences(textsOf(before), textsOf(after)).map(({ newAt, removed, added }) => {
    const was = sightingInFile(file, newAt, removed);
    replaceLines(file, newAt, removed, after.slice(newAt, newAt + added));
    return { before: was, after: sightingInFile(file, newAt, added) };
  });
}

/** What a whole file was written over. The record lacks its carriage returns, and for a large one its tabs. */
export function beforeRewrite(
  { before, hunks }: Edit,
  after: Lines,
  known: readonly Lines[],
  alphabet: Alphabet,
): { file: Lines; isExact: boolean } {
  const recorded = alphabet.file(before ?? withoutReturns(textOf(after)));
  if (before === undefined)
    for (const { at, after: now, before: was } of outlineOf(hunks, alphabet).changes.toReversed())
      replaceLines(recorded, at, now.lines.length, was.lines);
  const same = known.find((version) =>
    before === undefined
      ? version.length === recorded.length && version.every(({ key }, index) => key === recorded[index]?.key)
      : isAlike(version, before),
  );
  if (same) return { file: same, isExact: true };

  // Others have edited it since any known version, which still tells how the file is spelled.
  const text = textOf(known[0] ?? after);
  const [hasReturns, hasBare] = [text.includes('\r\n'), /(?<!\r)\n/.test(text)];
  const mayHaveTabs = before === undefined && (known.length === 0 || /^\t/m.test(text + textOf(after)));
  const isIndented = recorded.some((line) => line.text.startsWith('  ') || line.text.startsWith('\t'));
  const file = recorded.map((line) => {
    const respelled = line.text && hasReturns ? alphabet.line(line.text.replace(/\n$/, '\r\n')) : line;
    return line.isGuessed ? { ...respelled, isGuessed: mayHaveTabs || undefined } : respelled;
  });
  return { file, isExact: !(hasReturns && hasBare) && !(mayHaveTabs && isIndented) };
}
