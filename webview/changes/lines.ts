import type { EditedFile, EditedTurn, SessionChanges } from '../../shared/changes';

export type Section = 'files' | 'turns' | 'others';

/** One line of the pane's list. */
export type Line = { readonly key: string } & (
  | {
      readonly kind: 'heading';
      readonly section: Section;
      readonly count: number;
      readonly isFolded: boolean;
    }
  | { readonly kind: 'file'; readonly file: EditedFile }
  | { readonly kind: 'turn'; readonly turn: EditedTurn }
  | { readonly kind: 'other'; readonly path: string }
);

/** The files, the turns from the latest, and the checkout's other changes. An empty section has no heading. */
export function linesOf({ files, turns, otherFiles }: SessionChanges, folded: readonly Section[]): Line[] {
  const sections: [Section, Line[]][] = [
    ['files', files.map((file) => ({ key: `file ${file.id}`, kind: 'file', file }))],
    ['turns', turns.map((turn): Line => ({ key: `turn ${turn.number}`, kind: 'turn', turn })).reverse()],
    ['others', otherFiles.map((path) => ({ key: `other ${path}`, kind: 'other', path }))],
  ];
  return sections.flatMap(([section, lines]): Line[] => {
    if (lines.length === 0) return [];
    const isFolded = folded.includes(section);
    return [
      { key: section, kind: 'heading', section, count: lines.length, isFolded },
      ...(isFolded ? [] : lines),
    ];
  });
}
