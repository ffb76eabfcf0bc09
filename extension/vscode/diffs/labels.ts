// The stable API tells nothing of a tab with many diffs but its label, so that is how we know ours.

/** What the editor adds to the title once it has loaded the tab, in any language: ` (3 files)`. */
const FILE_COUNT = /^\s*[(（][^()（）]*\d[^()（）]*[)）]$/;

/** Which of these titles a tab's label shows. */
export function titleIn(label: string, titles: readonly string[]): string | undefined {
  return titles
    .filter(
      (title) => label === title || (label.startsWith(title) && FILE_COUNT.test(label.slice(title.length))),
    )
    .sort((a, b) => b.length - a.length)[0];
}

/** One that no label of the others could be taken for, nor theirs for it. */
export function distinctTitle(wanted: string, others: readonly string[]): string {
  const isTaken = (title: string): boolean =>
    others.some((other) => (titleIn(title, [other]) ?? titleIn(other, [title])) !== undefined);
  let title = wanted;
  for (let number = 2; isTaken(title); number++) title = `${wanted} · ${number}`;
  return title;
}

/** A remark in brackets, such as a count, changes from one showing of a diff to the next. */
export function withoutRemark(title: string): string {
  return title.replace(/ \([^()]*\)$/, '');
}
