import type { Edit } from '../agents';

/** One file's edits, oldest first, under whatever names it had. */
export interface Story<Each extends Edit = Edit> {
  /** Its last name. */
  readonly path: string;
  readonly firstPath: string;
  readonly edits: readonly Each[];
}

export function storiesOf<Each extends Edit>(edits: readonly Each[]): Story<Each>[] {
  const stories: { path: string; firstPath: string; edits: Each[] }[] = [];
  const byPath = new Map<string, (typeof stories)[number]>();
  for (const edit of edits) {
    let story = byPath.get(edit.path);
    if (!story) stories.push((story = { path: edit.path, firstPath: edit.path, edits: [] }));
    story.edits.push(edit);
    byPath.delete(edit.path);
    byPath.set((story.path = edit.movedTo ?? edit.path), story);
  }
  return stories;
}
