// What one pass over a transcript finds: all that a search needs of it.

/** A `file` is one that an edit tool has changed. Cache files store a kind by its place here. */
export const TEXT_KINDS = ['user', 'assistant', 'title', 'branch', 'file', 'command'] as const;
export type TextKind = (typeof TEXT_KINDS)[number];

export interface FoundText {
  readonly kind: TextKind;
  /** Of its entry, at which the transcript can be read. */
  readonly position: number;
  readonly text: string;
}

export interface FoundTexts {
  readonly texts: readonly FoundText[];
}

/** Where a pass has got to. Only the archive that made it knows what it holds, and it can be stored as JSON. */
export type Bookmark = Readonly<Record<string, unknown>>;

export interface Pass<Part = FoundTexts> {
  /** It begins at the bookmark. If not, what was found before no longer counts. */
  readonly goesOn: boolean;
  /** Nothing is read until they are asked for. */
  readonly findings: AsyncIterable<Findings<Part>>;
}

/** Of a stretch of the transcript. */
export type Findings<Part = FoundTexts> = Part & {
  readonly bookmark: Bookmark;
  /** It reaches the end of the transcript. */
  readonly isLast?: boolean;
};
