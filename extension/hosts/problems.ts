import * as l10n from '@vscode/l10n';
import { printable } from '../system/printable';
import { endOf } from '../system/text';
import { distributionOf } from './names';

/**
 * `refused` needs the user at a terminal, and `lacking` needs our command copied there.
 * A `twin` is listed already, and `unfit` is for what else no further attempt would change.
 */
type Kind = 'unreachable' | 'refused' | 'lacking' | 'twin' | 'unfit';

/** Why there is no connection to a host. */
export class HostProblem extends Error {
  constructor(
    readonly kind: Kind,
    message: string,
  ) {
    super(message);
  }
}

/** The host has let us in, and then its shell or our command has failed. */
export class DoesNotRun extends HostProblem {}

/** A request may have been carried out, so nothing may offer to send it again. */
export class InDoubt extends Error {}

const OLDEST_NODE = { major: 20, minor: 15 };
const SSH_FAILED = 255;
const LONGEST_QUOTE = 200;

/** `nodeVersion` is what `node --version` has printed there, if anything. */
export function problemOfMissing(host: string, nodeVersion: string): HostProblem {
  const [, major = 0, minor = 0] = /^v(\d+)\.(\d+)/.exec(nodeVersion)?.map(Number) ?? [];
  const oldest = `${OLDEST_NODE.major}.${OLDEST_NODE.minor}`;
  if (major === 0)
    return new HostProblem(
      'unfit',
      l10n.t('{0} has no Node. Install Node {1} or later there.', host, oldest),
    );
  if (major < OLDEST_NODE.major || (major === OLDEST_NODE.major && minor < OLDEST_NODE.minor))
    return new HostProblem(
      'unfit',
      l10n.t('{0} has Node {1}. Install Node {2} or later there.', host, `${major}.${minor}`, oldest),
    );
  return new HostProblem('lacking', l10n.t('{0} does not have the ai-workspace command.', host));
}

export function problemOfVersions(host: string, isNewerThere: boolean): HostProblem {
  return isNewerThere
    ? new HostProblem('unfit', l10n.t('{0} has a newer AI Workspace. Update it on this machine.', host))
    : new HostProblem('lacking', l10n.t('{0} has an older AI Workspace. Update it there.', host));
}

/** For a program that has ended before our command said anything. `stderr` may be the host's. */
export function problemOfEnd(host: string, code: number | null, stderr: string): HostProblem {
  if (stderr.includes("unknown command 'serve'")) return problemOfVersions(host, false);
  const said = lastWordsOf(stderr);
  if (code !== SSH_FAILED && code !== null && distributionOf(host) === undefined)
    return new DoesNotRun('lacking', l10n.t('The ai-workspace command does not run on {0}. {1}', host, said));
  if (stderr.includes('REMOTE HOST IDENTIFICATION HAS CHANGED'))
    return new HostProblem(
      'refused',
      l10n.t('The key of {0} has changed. Run "ssh {0}" in a terminal to read why that matters.', host),
    );
  if (stderr.includes('Host key verification failed'))
    return new HostProblem(
      'refused',
      l10n.t('A host key is not known yet. Run "ssh {0}" in a terminal once, to check and accept it.', host),
    );
  if (/Permission denied [(]|Too many authentication failures/.test(stderr))
    return new HostProblem(
      'refused',
      l10n.t(
        '{0} accepts no key that ssh has at hand. Add yours to ssh-agent: no password is asked for here.',
        host,
      ),
    );
  return unreachable(host, said);
}

export function unreachable(host: string, reason: string): HostProblem {
  return new HostProblem('unreachable', l10n.t('{0} cannot be reached. {1}', host, reason).trim());
}

export function silent(host: string): HostProblem {
  return unreachable(host, l10n.t('It does not answer.'));
}

export function unreadable(host: string, reason: string): HostProblem {
  return new HostProblem('unfit', l10n.t('{0} has sent something that cannot be read. {1}', host, reason));
}

export function lastWordsOf(stderr: string): string {
  // Behind a jump host, ssh ends with a line that names nothing. The errors of wsl.exe are in UTF-16.
  const lines = stderr.replaceAll('\0', '').split('\n');
  const last = lines.findLast((line) => line.trim() !== '' && !/UNKNOWN port|^kex_exchange/.test(line));
  return printable(endOf(last?.trim() ?? '', LONGEST_QUOTE));
}
