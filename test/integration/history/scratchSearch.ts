import { expect } from 'vitest';
import { openSearch, type Query } from '../../../extension/history/search';
import { collect, scratchHistory } from './scratchHistory';

/** Each search is that of a new process. */
export function scratchSearch() {
  const parts = scratchHistory();
  const onProblem = (problem: string) => expect.fail(problem);
  const find = (query: string | Query, signal?: AbortSignal) =>
    openSearch({ history: parts.reopen() }).find(typeof query === 'string' ? { text: query } : query, {
      signal,
      onProblem,
    });
  const hits = (query: string | Query) => collect(find(query));
  const matches = async (query: string | Query) => (await hits(query)).map(({ snippet }) => snippet.match);
  /** The first character of each id. */
  const found = async (query: string | Query) =>
    (await hits(query)).map(({ session }) => session.transcript.id[0]).join('');
  return { ...parts, find, hits, matches, found };
}
