// Between a place in a diff and a draft, both ways.
import * as l10n from '@vscode/l10n';
import { anchorAt, findAnchor, linesOf } from './anchor';
import type { Draft } from './drafts';
import type { DiffViews, Lines, ShownComment } from './port';

type Editor = Pick<DiffViews, 'open' | 'documentOf' | 'textOf'>;
export type Place = Lines & { readonly document: string };
type Origin = Pick<Draft, 'session' | 'title' | 'file' | 'side' | 'anchor' | 'isRough'>;

/** A text that several diffs show belongs to the one that was in front last. */
export function draftAt({ document, first, last }: Place, diffs: Editor): Origin {
  const diff = diffs.open.find(({ sides }) => sides.some((each) => each.document === document));
  const shown = diff?.sides.find((each) => each.document === document);
  const text = diffs.textOf(document);
  if (!diff || !shown || text === undefined)
    throw new Error(l10n.t("This file is in no open diff of an agent's changes."));
  const { file, side, lines: numbers } = shown;
  const lines = linesOf(text);
  const within = (line: number): number => Math.min(line, lines.length);
  const inFile = (line: number): number => numbers?.slice(0, line).findLast((each) => each > 0) ?? line;
  const anchor = anchorAt(lines, { first: within(first), last: within(Math.max(first, last)) });
  const start = inFile(anchor.first);
  return {
    session: diff.session,
    title: diff.title,
    file,
    side,
    anchor: { ...anchor, first: start, last: start + anchor.last - anchor.first },
    ...(numbers && side === 'before' && { isRough: true }),
  };
}

/** Each open diff's drafts, on the texts that are its own. No text shows those of two sessions. */
export function placeDrafts(
  drafts: readonly Draft[],
  diffs: Editor,
  beingEdited: ReadonlySet<string>,
): ShownComment[] {
  const owners = new Map<string, string>();
  for (const { session, sides } of diffs.open.toReversed())
    for (const { document } of sides) owners.set(document, session);
  const texts = new Map<string, string[] | undefined>();
  const linesIn = (document: string): string[] | undefined => {
    const text = texts.has(document) ? undefined : diffs.textOf(document);
    if (text !== undefined) texts.set(document, linesOf(text));
    return texts.get(document);
  };

  return drafts.flatMap(({ id, session, file, side, anchor, text }) => {
    const own = diffs.open.filter((diff) => diff.session === session);
    const [front] = own;
    if (!front) return [];
    const shown = own.flatMap(({ sides }) => sides).find((each) => each.file === file && each.side === side);
    // One whose file has left the diff is still sent, so the user has to be able to see and delete it.
    const document = shown?.document ?? diffs.documentOf(file);
    if ((owners.get(document) ?? session) !== session) return [];
    owners.set(document, session);

    const lines = linesIn(document);
    const row = shown?.lines?.findIndex((line) => line >= anchor.first) ?? -1;
    const { first, last, isChanged } = lines
      ? findAnchor(anchor, lines, row < 0 ? anchor.first : row + 1)
      : { ...anchor, isChanged: false };
    const heading = isChanged ? l10n.t('{0} · on code that has changed since', front.title) : front.title;
    return { id, document, first, last, heading, text, isBeingEdited: beingEdited.has(id) };
  });
}
