import * as l10n from '@vscode/l10n';
import { digestOf } from '../system/digest';
import { parseJson } from '../system/json';
import { thisMachine } from '../system/thisMachine';
import { HostProblem, problemOfMissing, problemOfVersions, unreadable } from './problems';
import { Greeting, PROTOCOL, Versions } from './protocol';
import { MARK, MISSING } from './transport/scripts';

/** Undefined for a line that is not ours, such as one that an rc file prints. */
export function greetingIn(line: string, host: string): Greeting | HostProblem | undefined {
  if (line.startsWith(MISSING)) return problemOfMissing(host, line.slice(MISSING.length).trim());
  if (!line.startsWith(`${MARK} `)) return undefined;
  const json = line.slice(MARK.length);
  const versions = parseJson(Versions, json);
  if (versions.ok && versions.value.protocol !== PROTOCOL) {
    const { kind, message } = problemOfVersions(host, versions.value.protocol > PROTOCOL);
    return new HostProblem(kind, `${message} ${l10n.t('Its version is {0}.', versions.value.version)}`);
  }
  const greeting = parseJson(Greeting, json);
  return greeting.ok ? greeting.value : unreadable(host, greeting.reason);
}

/** An rc file may have left its last line open. */
export function lineOf(greeting: Greeting): string {
  return `\n${MARK} ${JSON.stringify(greeting)}\n`;
}

export function identityOf(dataFolder: string): string {
  return digestOf(JSON.stringify([thisMachine(), dataFolder]), 16);
}

export function timeZone(): string {
  return new Intl.DateTimeFormat().resolvedOptions().timeZone;
}
