import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Owner, Start } from '../../../extension/agents';
import {
  type Candidate,
  isLaunch,
  planRestore,
  sessionIdOf,
  type Step,
  type RestoreFacts,
} from '../../../extension/launch/planRestore';
import type { AgentTerminal } from '../../../shared/model';
import { agentTerminal, liveSession, plainTerminal } from '../../support/builders';

const EMPTY: RestoreFacts = { here: [], elsewhere: [], live: [], missingAgents: [], askEveryTime: [] };

/** A terminal whose folder and transcript are in place. */
function saved(
  id: string,
  session?: string,
  found: Partial<Candidate> = {},
  fields: Partial<AgentTerminal> = {},
): Candidate {
  const terminal = agentTerminal(id, {
    session: session ? { id: session, recorded: true } : undefined,
    ...fields,
  });
  return { terminal, folderExists: true, conversation: session ? {} : undefined, ...found };
}
const shell: Candidate = { terminal: plainTerminal('shell'), folderExists: true };
const running = (owner: Owner) => liveSession('A', { owner });
const unrecorded = { session: { id: 'A', recorded: false } };

const launches = (action: string, start: Start, how = {}) => ({
  action,
  launch: { start, fullAccess: false, joinDaemon: false, choices: {}, ...how },
});
const resumes = (id: string, how = {}) => launches('resume', { kind: 'resume', id }, how);
const asks = (question: string) => ({ action: 'ask', question });

describe('planning a restore', () => {
  it.each<[string, Candidate[], Partial<RestoreFacts>, object[]]>([
    [
      'three terminals in one folder each resume their own',
      [saved('a', 'A'), saved('b', 'B'), saved('c', 'C')],
      {},
      [resumes('A'), resumes('B'), resumes('C')],
    ],
    [
      'the last conversation of a folder in use is picked by hand',
      [saved('a', undefined, { chosen: { kind: 'last' }, folderInUse: true })],
      {},
      [launches('resume', { kind: 'pick' })],
    ],
    ['a plain terminal starts fresh', [shell], {}, [{ action: 'fresh' }]],
    [
      'a terminal that is open here is reattached',
      [saved('a', 'A', { folderExists: false })],
      { here: [{ terminalId: 'a', sessionId: 'A' }], live: [liveSession('A')] },
      [{ action: 'reattach' }],
    ],
    [
      'a session that is saved twice is launched once',
      [saved('a', 'A'), saved('b', 'A')],
      {},
      [resumes('A'), { action: 'elsewhere', holder: 'a' }],
    ],
    [
      'a twin that cannot launch does not hold the session',
      [saved('a', 'A', { folderExists: false }), saved('b', 'A')],
      {},
      [asks('folder'), resumes('A')],
    ],
    [
      'a session claimed by another window leads to its holder',
      [saved('a', 'A')],
      { elsewhere: [{ terminalId: 'twin', sessionId: 'A' }] },
      [{ action: 'elsewhere', holder: 'twin' }],
    ],
    [
      'a plain terminal of another window stays there, and holds no other',
      [shell, saved('a')],
      { elsewhere: [{ terminalId: 'shell', sessionId: undefined }] },
      [{ action: 'elsewhere', holder: 'shell' }, asks('which-conversation')],
    ],
    [
      'a session in an outside terminal is left running',
      [saved('a', 'A')],
      { live: [liveSession('A')] },
      [{ action: 'elsewhere' }],
    ],
    [
      'a session without a terminal is left running',
      [saved('a', 'A')],
      { live: [running({ kind: 'headless' })] },
      [{ action: 'elsewhere' }],
    ],
    [
      'a thread in the daemon is joined',
      [saved('a', 'A')],
      { live: [running({ kind: 'daemon' })] },
      [resumes('A', { joinDaemon: true })],
    ],
    [
      'a session that never got a message starts fresh under its id',
      [saved('a', 'A', { conversation: undefined }, unrecorded)],
      {},
      [launches('fresh', { kind: 'new', id: 'A' })],
    ],
    [
      'a transcript written just before a crash is resumed',
      [saved('a', 'A', {}, unrecorded)],
      {},
      [resumes('A')],
    ],
    [
      'a lost transcript is asked about',
      [saved('a', 'A', { conversation: undefined })],
      {},
      [asks('lost-conversation')],
    ],
    [
      'an unreadable transcript is not a lost one',
      [saved('a', 'A', { conversation: undefined, problem: 'EIO' })],
      {},
      [{ action: 'skip', cause: 'unreadable', reason: 'EIO' }],
    ],
    [
      'a missing folder holds back its own row alone',
      [saved('a', 'A', { folderExists: false }), { ...shell, folderExists: false }, saved('b', 'B')],
      {},
      [asks('folder'), asks('folder'), resumes('B')],
    ],
    [
      'a missing agent holds back its own rows alone',
      [saved('a', 'A', {}, { agent: 'codex' }), saved('b', 'B')],
      { missingAgents: ['codex'] },
      [{ action: 'skip', cause: 'not-installed', agent: 'codex' }, resumes('B')],
    ],
    [
      'an agent set to ask does so until it has an answer',
      [saved('a', 'A'), saved('b', 'B', { chosen: { kind: 'resume', id: 'B' } })],
      { askEveryTime: ['claude'] },
      [asks('confirm-conversation'), resumes('B')],
    ],
    ['an unknown conversation is never guessed', [saved('a')], {}, [asks('which-conversation')]],
    [
      'the last conversation opens on request',
      [saved('a', undefined, { chosen: { kind: 'last' } })],
      {},
      [launches('resume', { kind: 'last' })],
    ],
    [
      'a new conversation opens on request, while the saved one runs',
      [saved('a', 'A', { chosen: { kind: 'new' }, conversation: undefined })],
      { live: [liveSession('A')] },
      [launches('fresh', { kind: 'new' })],
    ],
    [
      'a chosen conversation is not run twice either',
      [saved('a', 'B', { chosen: { kind: 'resume', id: 'A' } })],
      { live: [liveSession('A')] },
      [{ action: 'elsewhere' }],
    ],
  ])('%s', (_, candidates, facts, decisions) => {
    expect(planRestore(candidates, { ...EMPTY, ...facts })).toEqual(
      decisions.map((decision, index) => ({ ...decision, terminal: candidates[index]?.terminal })),
    );
  });

  const at = (value: string, time: number) => ({ value, at: time });
  const resume = { kind: 'resume', id: 'A' } as const;

  it.each([
    ['a choice made since the flags were given', { startedWith: { at: 4 } }, {}, { mode: 'plan' }],
    ['flags that were given since', { startedWith: { at: 6 } }, {}, {}],
    ['a terminal that does not say when', {}, {}, { mode: 'plan' }],
    ['full access that is asked for now', { fullAccess: true }, { chosen: resume }, {}],
    [
      'a restore that is only confirmed',
      { fullAccess: true },
      { chosen: resume, onlyConfirmed: true },
      { mode: 'plan' },
    ],
    ['a fork', {}, { chosen: { kind: 'fork', of: 'A' } }, { mode: 'plan' }],
    ['a mode shown since', { shownMode: at('default', 6) }, {}, { mode: 'plan', modeLimit: 'default' }],
    ['a mode shown before', { shownMode: at('default', 4) }, {}, { mode: 'plan' }],
  ])('passes on the last choices for %s', (_, terminal, request, choices) => {
    const conversation = { mode: { fullAccess: false, at: 5 }, choices: { mode: at('plan', 5) } };
    const [step] = planRestore([saved('a', 'A', { conversation, ...request }, terminal)], EMPTY);
    expect(step.launch.choices).toEqual(choices);
  });
});

describe('any plan', () => {
  const maybe = <Value>(values: fc.Arbitrary<Value>) => fc.option(values, { nil: undefined, freq: 3 });
  const sessionId = fc.constantFrom(...'ABCDE');
  const terminalId = fc.constantFrom(...'abcdefgh');
  const holdings = fc.array(fc.record({ terminalId, sessionId: maybe(sessionId) }), { maxLength: 2 });
  const owner = fc.constantFrom<Owner>(
    { kind: 'interactive', pid: 1 },
    { kind: 'daemon' },
    { kind: 'unknown' },
  );
  const facts = fc.record({
    here: holdings,
    elsewhere: holdings,
    live: fc.array(
      fc.tuple(sessionId, owner).map(([id, owner]) => liveSession(id, { owner })),
      { maxLength: 2 },
    ),
    missingAgents: fc.subarray(['codex' as const]),
    askEveryTime: fc.subarray(['codex' as const]),
  });
  const fields = fc.record({
    agent: fc.constantFrom('claude', 'codex'),
    session: maybe(fc.record({ id: sessionId, recorded: fc.boolean() })),
  });
  const candidate = fc.record({
    terminal: fc.tuple(terminalId, fields).map(([id, fields]) => agentTerminal(id, fields)),
    folderExists: fc.constantFrom(true, true, false),
    conversation: maybe(fc.constant({})),
  });

  function check(holds: (steps: Step[], candidates: Candidate[], around: RestoreFacts) => void): void {
    const property = fc.property(fc.array(candidate), facts, (candidates, around) =>
      holds(planRestore(candidates, around), candidates, around),
    );
    fc.assert(property, { seed: 2030, numRuns: 500 });
  }

  it('launches no conversation and no terminal twice', () => {
    check((steps, _, { here, elsewhere, live }) => {
      const held = [...here, ...elsewhere].flatMap(({ terminalId, sessionId }) => [terminalId, sessionId]);
      const taken = [...held, ...live.filter(({ owner }) => owner.kind !== 'daemon').map(({ id }) => id)];
      for (const { terminal, launch } of steps.filter(isLaunch)) {
        for (const id of [terminal.id, sessionIdOf(launch?.start)]) {
          expect(taken).not.toContain(id);
          taken.push(id);
        }
      }
    });
  });

  it('launches the saved conversation or none, never a guess', () => {
    check((steps) => {
      for (const { terminal, launch } of steps.filter(isLaunch)) {
        expect(launch?.start).toHaveProperty('id', expect.any(String));
        expect(terminal).toMatchObject({ session: { id: sessionIdOf(launch?.start) } });
      }
    });
  });

  it('never turns a conversation that had messages into a blank one', () => {
    check((steps, candidates) => {
      for (const [index, { terminal, conversation }] of candidates.entries()) {
        const hadMessages = conversation || (terminal.kind === 'agent' && terminal.session?.recorded);
        expect(steps[index]?.action).not.toBe(hadMessages ? 'fresh' : 'resume');
      }
    });
  });
});
