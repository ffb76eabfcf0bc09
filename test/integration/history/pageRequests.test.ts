import { expect, test } from 'vitest';
import { openSearch } from '../../../extension/history/search';
import { Emitter } from '../../../extension/system/events';
import { PageRequests } from '../../../extension/view/pageRequests';
import { uuid } from '../../support/builders';
import { claude, writeClaude } from '../../support/transcripts';
import { scratchHistory } from './scratchHistory';

test("a page's search can be cancelled, and run again", async () => {
  const parts = scratchHistory();
  writeClaude(parts.claudeHome, uuid('a'), [claude.user('needle')]);
  const liveSessions = { all: [], onDidChange: new Emitter().event };
  const sources = { ...parts, search: openSearch(parts), liveSessions, keptHistory: liveSessions };
  const requests = new PageRequests(sources, () => undefined);

  requests.handle({ type: 'search', text: 'needle' });
  requests.handle({ type: 'cancelSearch' });
  await expect
    .poll(() => requests.state.search)
    .toMatchObject({ state: 'cancelled', hits: [], problems: [] });
  requests.handle({ type: 'search', text: 'needle' });
  await expect
    .poll(() => requests.state.search)
    .toMatchObject({ state: 'done', hits: [{ snippet: { match: 'needle' } }] });
});
