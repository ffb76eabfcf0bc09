import fc from 'fast-check';
import { expect, it } from 'vitest';
import { listingOf } from '../../../extension/hosts/listing';
import { AgentsOnHost } from '../../../extension/hosts/protocol/agents';
import { spliceBetween, spliced } from '../../../extension/hosts/protocol/splice';
import { withHosts } from '../../../extension/view/withHosts';
import { agentsOnHost, needOnHost, rowOnHost } from '../../support/hostReports';

const listed = (fields: object, source: object = {}, skewMs = 0) =>
  listingOf(AgentsOnHost.parse(agentsOnHost(fields)), { host: 'build', ...source }, skewMs);

it('any text is rebuilt from the one before and a splice, also through UTF-8', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '😀', '😁') });
  fc.assert(
    fc.property(text, text, (before, after) => {
      const sent = Buffer.from(JSON.stringify(spliceBetween(before, after)));
      expect(spliced(before, JSON.parse(sent.toString()))).toBe(after);
    }),
    { seed: 1 },
  );
  expect(spliceBetween('[idle,idle]', '[idle,busy]')).toEqual({ head: 6, text: 'busy', tail: 1 });
  expect(spliced('ab', { head: 2, text: '', tail: 1 })).toBeUndefined();
});

it('a host can name nothing of this machine, and offers only what can be done from here', () => {
  const menu = {
    target: { terminal: 'ours', session: 'ours' },
    conditions: { canReply: true, editable: true, hasSession: true },
  };
  const agent = { id: 'claude', label: 'Yours', icon: 'x onload' };
  const { sessions, needs } = listed({
    sessions: [
      rowOnHost({ menu, agent, host: 'other', remedy: 'run', title: 'a\u001b\nb' }),
      rowOnHost({ id: 's2@other' }),
    ],
    needs: [needOnHost({ menu })],
  });
  const offered = {
    target: { session: 's1@build' },
    conditions: { onHost: true, live: true, canReply: true },
  };
  expect(sessions).toMatchObject([
    { id: 's1@build', host: 'build', title: 'a\ufffd b', agent: { label: 'Claude' } },
  ]);
  expect([sessions[0].menu, needs[0].menu, sessions[0].remedy]).toEqual([offered, offered, undefined]);
  expect(needs[0].prompts[0].request).toBe('r1@build');
});

it('what is too long is cut, but a command is shown whole or cannot be allowed', () => {
  const prompts = [{ request: 'r1', ask: { kind: 'action', title: 'Bash', body: 'x'.repeat(200_001) } }];
  const many = Array.from({ length: 600 }, (_, index) =>
    rowOnHost({ id: `s${index}`, title: 'x'.repeat(5000) }),
  );
  const { sessions, needs } = listed({ sessions: many, needs: [needOnHost({ prompts })] });
  expect([sessions.length, sessions[0].title.length, needs[0].prompts]).toEqual([500, 2000, []]);
});

it('an id stands once in a list, since it is the key of its row', () => {
  const twice = [rowOnHost(), rowOnHost()];
  const { sessions, needs } = listed({
    sessions: [rowOnHost({ subagents: twice }), ...twice],
    needs: [needOnHost(), needOnHost()],
  });
  expect([sessions.length, sessions[0].subagents.length, needs.length]).toEqual([1, 1, 1]);
});

it('a stale row offers nothing to do, and times are by our clock', () => {
  const { sessions, needs } = listed(
    { sessions: [rowOnHost({ since: 9000 })], needs: [needOnHost()] },
    { staleSince: 5 },
    8000,
  );
  expect(sessions[0]).toMatchObject({ since: 1000, staleSince: 5 });
  expect([sessions[0].menu.conditions, needs[0].prompts]).toEqual([{ onHost: true, live: true }, []]);
});

it('the lists are one, with the stale last, and without what a shared home makes another machine infer', () => {
  const here = listed({
    sessions: [rowOnHost({ id: 'theirs', inferred: true }), rowOnHost({ id: 'ours', since: 2 })],
  });
  const local = {
    ...here,
    sessions: here.sessions.map((row) => ({ ...row, id: row.id.replace('@build', '') })),
  };
  const build = listed({
    sessions: [rowOnHost({ id: 'theirs', since: 3 }), rowOnHost({ id: 'ours', inferred: true })],
  });
  const gone = listed({ sessions: [rowOnHost({ id: 'old', since: 9 })] }, { host: 'gone', staleSince: 1 });
  const { sessions } = withHosts(local, { ...build, sessions: [...gone.sessions, ...build.sessions] });
  expect(sessions.map(({ id }) => id)).toEqual(['theirs@build', 'ours', 'old@gone']);
});
