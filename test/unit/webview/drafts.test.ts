import { expect, it, vi } from 'vitest';

it('a draft stays locked while it is on its way, goes when it is taken, and is otherwise given back', async () => {
  const sent = (id: string) => [id, { text: id, sentAs: id }];
  const drafts = Object.fromEntries(['slow', 'taken', 'refused', 'forgotten'].map(sent));
  vi.stubGlobal('acquireVsCodeApi', () => ({
    getState: () => ({ drafts }),
    setState() {},
    postMessage() {},
  }));
  const { usePage } = await import('../../../webview/store');
  const { sendDraft, setDraft, settleDrafts } = await import('../../../webview/detail/drafts');
  setDraft('new', { text: 'new' });
  sendDraft('new');
  settleDrafts({ slow: 'sending', taken: 'taken', refused: 'refused' });
  expect(usePage.getState().drafts).toEqual({
    slow: drafts.slow,
    refused: { text: 'refused' },
    forgotten: { text: 'forgotten' },
    new: { text: 'new', sentAs: expect.any(String) },
  });
});
