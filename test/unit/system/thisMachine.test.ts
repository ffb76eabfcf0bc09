import { expect, test } from 'vitest';
import { wasWrittenBy } from '../../../extension/agents/writer';
import { isReplaced, whence } from '../../../extension/system/thisMachine';

const HOST = { machine: 'build-1', machineId: 'a', bootId: 'now', pidSpace: 'pid:[4026531836]' };
const GUEST = { ...HOST, pidSpace: 'pid:[4026532001]' };
const MAC = { machine: 'air.local', machineId: 'm' };

test.each([
  ['names nothing', {}, HOST, 'here'],
  ['has only the boot and a name', { machine: 'old', bootId: 'now' }, HOST, 'here'],
  ['is from before a change of name', { ...HOST, machine: 'dhcp-7' }, HOST, 'here'],
  ["is of a container that has its host's pids", { ...HOST, machine: 'box', machineId: 'b' }, HOST, 'here'],
  ['is from before a reboot', { ...HOST, bootId: 'then' }, HOST, 'earlier'],
  ['is of a clone', { ...HOST, machine: 'build-2', bootId: 'theirs' }, HOST, 'elsewhere'],
  ['is of a namesake', { ...HOST, machineId: 'b', bootId: 'theirs' }, HOST, 'elsewhere'],
  ['is of a container on this host', GUEST, HOST, 'elsewhere'],
  ["is of this container's host", HOST, GUEST, 'elsewhere'],
  ['is of another container', { ...GUEST, machine: 'box', pidSpace: 'pid:[9]' }, GUEST, 'elsewhere'],
  ['is from before this container restarted', { ...GUEST, pidSpace: 'pid:[9]' }, GUEST, 'earlier'],
  ['is of this Mac on another network', { ...MAC, machine: 'air.example' }, MAC, 'here'],
  ['names a Mac by its name alone', { machine: 'air.example' }, MAC, 'here'],
  ['is of another Mac', { ...MAC, machineId: 'n' }, MAC, 'elsewhere'],
  ['is of a container on this Mac', GUEST, MAC, 'elsewhere'],
  ['is of the Mac that runs this container', MAC, GUEST, 'elsewhere'],
])('a record that %s', (_, origin, own, expected) => {
  expect(whence(origin, 0, own)).toBe(expected);
});

test('a container of the same name that has written since this one started is another', () => {
  expect(whence({ ...GUEST, pidSpace: 'pid:[9]' }, Date.now(), GUEST)).toBe('elsewhere');
});

const BEFORE = { ...HOST, bootId: 'then' };

test.each([
  ['a laptop that the network has renamed', { ...BEFORE, machine: 'dhcp-7' }, HOST, true],
  ['a renamed machine without an id', { ...BEFORE, machine: 'dhcp-7', machineId: undefined }, HOST, true],
  ['a machine that makes its id at each boot', { ...BEFORE, machineId: 'b' }, HOST, true],
  ['a rebuilt container', { ...GUEST, machine: 'box', machineId: 'b', pidSpace: 'pid:[9]' }, GUEST, true],
  ['a sandbox before a reboot', { machineId: 'a', pidSpace: GUEST.pidSpace }, HOST, true],
  ['a machine of another name and id', { ...BEFORE, machine: 'build-2', machineId: 'b' }, HOST, false],
  ['a nameless machine of another id', { machineId: 'b', pidSpace: HOST.pidSpace }, HOST, false],
])('an old record of %s', (_, origin, own, isOurs) => {
  expect([isReplaced(origin, 0, own), isReplaced(origin, Date.now(), own)]).toEqual([isOurs, false]);
});

test('an old record under another id is of a renamed PC, but of another Mac', () => {
  const [before, own] = [{ machineId: 'old' }, { machineId: 'new' }];
  expect(isReplaced(before, 0, own, 'win32')).toBe(true);
  expect(isReplaced(before, Date.now(), own, 'win32')).toBe(false);
  expect(isReplaced(before, 0, own, 'darwin')).toBe(false);
});

test.each([
  ['Mon Jan  4 09:12:30 2027', true],
  ['Mon Jan  4 14:57:31 2027', true],
  ['Mon Jan  4 09:13:30 2027', false],
  ['unknown', true],
])('on a Mac, a process of 09:12:30 UTC wrote the record that says %s: %s', (procStart, expected) => {
  const start = Date.UTC(2027, 0, 4, 9, 12, 30);
  expect(wasWrittenBy({ startedAt: start + 3_600_000, procStart }, { start }, 'darwin')).toBe(expected);
});
