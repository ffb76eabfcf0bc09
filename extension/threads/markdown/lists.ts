import { type Field, setValue } from './fields';
import type { MarkdownPage, Span } from './page';
import { BULLET, endOfText, firstLine, isRule, keyOf, levelOf, type Section } from './sections';

const ITEM = new RegExp(
  String.raw`^(?<indent>\s{0,40})(?<marker>${BULLET}|\d{1,9}[.)])(?:\s+|$)(?<box>\[[\sxX]\](?:\s+|$))?`,
);

/** The field or section that a list belongs to. */
export type Holder = Field | Section;

export interface ListItem extends Span {
  /** The item's first line, without the bullet and the checkbox. */
  readonly text: string;
  readonly ticked: boolean;
  readonly indent: string;
  readonly marker: string;
}

export function meansNothing(text: string): boolean {
  return ['none', 'noneyet', 'na'].includes(keyOf(text)) || /^[\s\p{Pd}]*$/u.test(text);
}

function regionOf(page: MarkdownPage, holder: Holder): Span {
  const start = holder.start + 1;
  if ('lead' in holder) return { start, end: holder.end };
  const isBorder = (line: string): boolean => levelOf(line) !== undefined || isRule(line);
  return { start, end: firstLine(page, { start, end: holder.end }, isBorder) };
}

/** Returns the list's items, including placeholders such as `- None`. */
function allItems(page: MarkdownPage, holder: Holder): ListItem[] {
  const { start, end } = regionOf(page, holder);
  const items: ListItem[] = [];
  let afterText = start;
  for (let index = start; index < end; index++) {
    const line = page.lines[index] ?? '';
    if (line.trim() === '') continue;
    const last = items.at(-1);
    const match = ITEM.exec(line);
    const { indent = '', marker = '', box = '' } = match?.groups ?? {};
    if (match && (!last || indent.length < last.indent.length + 2)) {
      const text = line.slice(match[0].length).trim();
      items.push({ start: index, end: index + 1, text, ticked: /x/i.test(box), indent, marker });
    } else if (last?.end === afterText && (afterText === index || /^(\t|\s{2})/.test(line))) {
      items[items.length - 1] = { ...last, end: index + 1 };
    }
    afterText = index + 1;
  }
  return items;
}

export function itemsOf(page: MarkdownPage, holder: Holder | undefined): ListItem[] {
  return holder ? allItems(page, holder).filter(({ text }) => !meansNothing(text)) : [];
}

/** Returns the texts of the unchecked items. A value on the label's line counts as the first item. */
export function openTexts(page: MarkdownPage, holder: Holder | undefined): string[] {
  const beside = holder && 'lead' in holder && !meansNothing(holder.value) ? [holder.value] : [];
  return [...beside, ...itemsOf(page, holder).flatMap(({ text, ticked }) => (ticked ? [] : text))];
}

/** Moves text from beside a label into the list below it, so that items can be taken and added. */
export function unfold(page: MarkdownPage, holder: Holder): Holder {
  if (!('lead' in holder) || holder.value === '') return holder;
  setValue(page, holder, '');
  if (meansNothing(holder.value)) return { ...holder, value: '' };
  page.insert(holder.start + 1, [`${holder.listIndent}- ${holder.value}`]);
  return { ...holder, value: '', end: holder.end + 1 };
}

/** `lines` is the item's text, and any lines that go with it. */
export function addItem(
  page: MarkdownPage,
  under: Holder,
  lines: readonly string[],
  place: 'first' | 'last',
): void {
  const holder = unfold(page, under);
  const items = allItems(page, holder);
  const neighbour = place === 'first' ? items[0] : items.at(-1);
  const indent = neighbour?.indent ?? ('lead' in holder ? holder.listIndent : '');
  const marker = (neighbour?.marker ?? '-').replace(/\d+/, (number) =>
    place === 'last' ? String(Number(number) + 1) : number,
  );
  const item = [`${indent}${marker} ${lines[0] ?? ''}`, ...lines.slice(1)];

  const placeholder = items.length === 1 ? items.find(({ text }) => meansNothing(text)) : undefined;
  const region = regionOf(page, holder);
  if (placeholder) page.replace({ start: placeholder.start, end: placeholder.start + 1 }, item);
  else if (neighbour) page.insert(place === 'first' ? neighbour.start : neighbour.end, item);
  else if ('lead' in holder) page.insert(endOfText(page, region), item);
  else page.insertParagraph(endOfText(page, region), item);
}

/** Returns the removed lines, in the form that `addItem` takes. */
export function removeItem(page: MarkdownPage, holder: Holder, item: ListItem): string[] {
  const taken = [item.text, ...page.read({ start: item.start + 1, end: item.end })];
  page.replace(item, allItems(page, holder).length === 1 ? [`${item.indent}- None`] : []);
  return taken;
}
