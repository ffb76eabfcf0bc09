import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { Start } from '../../../extension/agents';
import { namingOf } from '../../../extension/snapshots/naming';
import { SnapshotSession } from '../../../extension/snapshots/format';
import {
  followNames,
  launchName,
  type NameReading,
  renameTerminal,
  tabTitle,
  terminalTitle,
  withNameOrigin,
} from '../../../extension/workspaces/titles';
import type { AgentTerminal } from '../../../shared/model';
import { agentTerminal, FOLDER } from '../../support/builders';

type Step = (terminal: AgentTerminal) => AgentTerminal;

const session = { id: 'a', recorded: true };
const unnamed = agentTerminal('t', { name: 'shop 2', namedBy: 'default', session });
const named = agentTerminal('t', { name: 'api', namedBy: 'user', session });
const released = (name: string, fields = {}) => agentTerminal('t', { name, session, ...fields });

const read =
  (names: Partial<NameReading>): Step =>
  (terminal) => {
    const reading = { sessionId: terminal.session.id, cwd: FOLDER, ...names };
    return followNames(withNameOrigin(terminal, 'store', reading), reading) as AgentTerminal;
  };
const switchTo =
  (id: string): Step =>
  (terminal) => ({ ...terminal, session: { id, recorded: true } });
const rename = renameTerminal as (name: string) => Step;
const after = (terminal: AgentTerminal, steps: Step[]) => steps.reduce((each, step) => step(each), terminal);
const atResume = (terminal: AgentTerminal) =>
  launchName(terminal, { kind: 'resume', id: terminal.session.id });
const autoTitle = 'Cart totals';

// prettier-ignore
it.each<[string, AgentTerminal, Step[], string, string?]>([
  ['nothing said yet', unnamed, [read({})], 'shop 2'],
  ['a generated title', unnamed, [read({ autoTitle })], autoTitle],
  ['/rename', unnamed, [read({ name: 'mine', autoTitle })], 'mine'],
  ['/rename to the name of the folder', unnamed, [read({ name: 'shop', autoTitle })], 'shop'],
  ['a name that the agent has already', named, [read({ name: 'api' })], 'api'],
  ['a name that the agent lacks', named, [read({ autoTitle })], 'api', 'api'],
  ['/rename after our name', named, [read({ name: 'api' }), read({ name: 'mine' })], 'mine'],
  ['our rename after /rename', unnamed, [read({ name: 'mine' }), rename('ours'), read({ name: 'mine' })], 'ours', 'ours'],
  ['/rename after both', unnamed, [read({ name: 'mine' }), rename('ours'), read({ name: 'last' })], 'last'],
  ['/rename back to a replaced name', unnamed, [read({ name: 'mine' }), rename('ours'), read({ name: 'ours' }), read({ name: 'mine' })], 'mine'],
  ['our rename before the first reading', unnamed, [rename('ours'), read({ name: 'mine' })], 'ours', 'ours'],
  ['/clear, which carries a replaced name over', named, [read({ name: 'api' }), rename('ours'), switchTo('b'), read({}), read({ name: 'api' })], 'ours', 'ours'],
  ['/new in an unnamed terminal', unnamed, [read({ name: 'mine', autoTitle }), switchTo('b'), read({})], 'shop 2'],
  ['/new in a terminal that came from History', { ...unnamed, name: autoTitle }, [read({ autoTitle }), switchTo('b'), read({})], 'shop'],
  ['/resume of a named conversation', named, [read({ name: 'api' }), switchTo('b'), read({ name: 'other' })], 'other'],
  ['a reading of the conversation that it has left', unnamed, [read({ sessionId: 'b', name: 'other' })], 'shop 2'],
  ['a transcript that has gone', unnamed, [read({ name: 'mine' }), read({})], 'mine'],
  ['a name that another session had', named, [read({ name: 'api-shy-owl', nameWasTaken: true }), read({ name: 'api-shy-owl' })], 'api', 'api'],
  ['a /rename that only looks like that', named, [read({ name: 'api-rate-limits' })], 'api-rate-limits'],
  ['an old default in a conversation from History', unnamed, [read({ name: 'shop 7', autoTitle })], autoTitle],
  ['a released default that was written', released('shop'), [read({ name: 'shop', autoTitle })], autoTitle],
  ['a released default, and /rename since', released('shop 2'), [read({ name: 'mine' })], 'mine'],
  ['a released default from a title', released('Cart totals 2'), [read({ name: 'Cart totals 2', autoTitle })], autoTitle],
  ['a released default from the folder of the window', released('store 3'), [read({ autoTitle })], autoTitle],
  ['a released name from the user', released('api'), [read({ autoTitle })], 'api', 'api'],
  ['a released name that replaced a default', released('api'), [read({ name: 'shop' })], 'api', 'api'],
  ['a released name, and /rename since', released('api'), [read({ name: 'mine' })], 'mine'],
  ['a team member, whose folder has its name', released('shop', { roleId: 'hand', baseBranch: 'main' }), [read({ autoTitle })], 'shop', 'shop'],
  ['a member that was given its role by hand', released('shop', { roleId: 'hand' }), [read({ autoTitle })], 'shop', 'shop'],
])('the title, and the name at a resume, after %s', (_, terminal, steps, title, passed) => {
  const result = after(terminal, steps);
  expect([terminalTitle(result), atResume(result)]).toEqual([title, passed]);
});

it.each<[string, AgentTerminal, Start, string?]>([
  ['a new conversation in an unnamed terminal', unnamed, { kind: 'new' }],
  ['a new conversation in a named terminal', read({ name: 'mine' })(named), { kind: 'new' }, 'api'],
  ['an unused conversation begun with -n', read({ name: 'mine' })(unnamed), { kind: 'new', id: 'a' }, 'mine'],
  ['a conversation that has not been read', named, { kind: 'resume', id: 'a' }],
  ['another conversation', read({})(named), { kind: 'resume', id: 'b' }],
  ['the last conversation', read({})(named), { kind: 'last' }],
  ['the last conversation, named just now', { ...named, nameIsNewest: true }, { kind: 'last' }, 'api'],
  ['a fork', { ...unnamed, name: 'Fork of mine' }, { kind: 'fork', of: 'a' }],
])('the name for %s', (_, terminal, start, passed) => {
  expect(launchName(terminal, start)).toBe(passed);
});

it('cuts a first prompt to the length of a tab, and never a name', () => {
  const long = 'x'.repeat(100);
  expect(tabTitle(read({ autoTitle: long })(unnamed))).toHaveLength(40);
  expect(tabTitle(read({ name: long })(unnamed))).toBe(long);
});

it('whatever the order of renames and restores, the last name shows and no default is written', () => {
  const events = fc.array(fc.constantFrom('ours', '/rename', '/clear', 'restore'), { maxLength: 12 });
  const property = fc.property(events, (all) => {
    let terminal = read({ autoTitle })(unnamed);
    let inTranscript: string | undefined, last: string | undefined;
    for (const [index, event] of all.entries()) {
      if (event === 'ours') terminal = rename((last = `name ${index}`))(terminal);
      if (event === '/rename') inTranscript = last = `name ${index}`;
      if (event === '/clear') terminal = switchTo(`s${index}`)(terminal);
      if (event === 'restore') inTranscript = atResume(terminal) ?? inTranscript;
      terminal = read({ name: inTranscript, autoTitle })(terminal);
      expect(terminalTitle(terminal)).toBe(last ?? autoTitle);
      if (event === 'restore') expect(inTranscript).toBe(last);
    }
  });
  fc.assert(property, { seed: 1 });
});

it.each<[string, object, object]>([
  ['the generated title', { tabName: autoTitle, agentTitles: { autoTitle } }, { namedBy: 'default' }],
  ['the name from /rename', { tabName: 'mine', agentTitles: { name: 'mine' } }, { namedBy: 'default' }],
  ['another name', { tabName: 'api', agentTitles: { name: 'old' } }, { namedBy: 'user', ignoredName: 'old' }],
  [
    'a name and no message',
    { tabName: 'mine', agentTitles: { name: 'mine' }, blank: true },
    { namedBy: 'user' },
  ],
  ['a name of unknown origin', { tabName: 'api' }, { namedBy: 'default' }],
])('a snapshot row with %s', (_, fields, naming) => {
  expect(namingOf(SnapshotSession.parse({ sessionId: 'a', projectPath: FOLDER, ...fields }))).toEqual(naming);
});
