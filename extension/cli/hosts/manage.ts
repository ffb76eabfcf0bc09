// `hosts`, `hosts add` and `hosts remove`.
import { Connection } from '../../hosts/connection';
import { copyCommandTo } from '../../hosts/copy';
import { forgetLastSeen } from '../../hosts/lastSeen';
import { hostsOnOffer } from '../../hosts/offers';
import { Doubts } from '../../hosts/once';
import { HostProblem } from '../../hosts/problems';
import { messageOf } from '../../system/errors';
import { formatJson } from '../../system/json';
import { shortList } from '../../system/text';
import { ask } from '../choosing';
import { hasKeyboard } from '../keyboard';
import { print, showProgress, warn } from '../output';
import { formatTable } from '../table';
import { dataFolder, hostList, caller, reportError } from './caller';

interface Format {
  readonly json?: boolean;
}

/** Its fields are a promise to scripts. */
interface HostJson {
  readonly host: string;
  readonly reachable: boolean;
  readonly version?: string;
  readonly problem?: string;
}

const MOST_OFFERED = 20;

export async function listHosts(format: Format): Promise<void> {
  const names = await hostList.read();
  showProgress('Connecting…');
  const rows = await Promise.all(names.map(async (name) => rowOf(name, await greet(name))));
  if (rows.length > 0 || format.json) await printRows(rows, format);
  else await print('There is no host yet. "ai-workspace hosts add HOST" adds one.\n');
  const offers = format.json ? [] : await hostsOnOffer(caller, names);
  if (offers.length > 0) await print(`To add: ${shortList(offers, MOST_OFFERED)}\n`);
}

/** It stays in the list though it cannot be reached, as a machine that is switched off. */
export async function addHost(
  typed: string,
  { copy = false, ...format }: Format & { readonly copy?: boolean },
): Promise<void> {
  const host = await hostList.add(typed);
  showProgress(`Connecting to ${host}…`);
  let answer = await greet(host);
  const lacks = (): boolean => answer instanceof HostProblem && answer.kind === 'lacking';
  const canTakeIt = lacks() || typeof answer === 'string';
  if (copy ? canTakeIt : lacks() && (await agreesToCopy(answer))) {
    showProgress(`Copying the command to ${host}…`);
    await copyCommandTo(host, { ...caller, bundleFolder: __dirname });
    answer = await greet(host);
  }
  await printRows([rowOf(host, answer)], format);
  if (typeof answer === 'string') return hostList.noteReached(host);
  if (lacks() && !copy) warn(`To copy the command there: ai-workspace hosts add ${host} --copy`);
  process.exitCode = 1;
}

export async function removeHost(typed: string, { json }: Format): Promise<void> {
  const host = await hostList.find(typed);
  await hostList.remove(host);
  await forgetLastSeen(dataFolder, host);
  await new Doubts(dataFolder, reportError).forget(host, ({ message, text }) =>
    warn(text ? `${message} Its text: ${text}` : message),
  );
  await print(json ? formatJson([{ host, reachable: false }]) : `Removed ${host}. Its agents run on.\n`);
}

/** Its version, or why it has given none. */
async function greet(host: string): Promise<string | Error> {
  try {
    const connection = await Connection.open(host, caller);
    connection.close();
    return connection.greeting.version;
  } catch (error) {
    return error instanceof Error ? error : new Error(messageOf(error));
  }
}

function rowOf(host: string, answer: string | Error): HostJson {
  return typeof answer === 'string'
    ? { host, reachable: true, version: answer }
    : { host, reachable: false, problem: answer.message };
}

async function agreesToCopy(problem: string | Error): Promise<boolean> {
  if (!hasKeyboard()) return false;
  warn(messageOf(problem));
  return /^y(es)?$/i.test(
    (await ask('Copy it into ~/.local/bin and ~/.ai-workspace there? [y/N] '))?.trim() ?? '',
  );
}

function printRows(rows: readonly HostJson[], { json }: Format): Promise<void> {
  const lines = rows.map(({ host, version, problem = '' }) => [
    host,
    version === undefined ? problem : `connected, version ${version}`,
  ]);
  return print(json ? formatJson(rows) : formatTable(lines, {}, undefined));
}
