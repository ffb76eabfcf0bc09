import type { Snippet } from '../../shared/sessions';

/** A path's snippet without the conversation's folder, of which the snippet may have only the end. */
export function fromFolder(snippet: Snippet, folder = ''): Snippet {
  const isCut = snippet.before.startsWith('…');
  const path = snippet.before.slice(isCut ? 1 : 0);
  for (const { index } of [...path.matchAll(/[\\/]/g)].reverse()) {
    const start = path.slice(0, index);
    if (start !== '' && (isCut ? folder.endsWith(start) : folder === start))
      return { ...snippet, before: path.slice(index + 1) };
  }
  return snippet;
}
