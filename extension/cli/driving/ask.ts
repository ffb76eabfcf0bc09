import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { type AnswerOf, ANSWERS, type Asked, NOT_HERE, type RequestOf } from '../../driving/protocol';
import { backgroundPeerIn, lastingVariablesOf } from '../../keepAlive/peerCommand';
import { copyBuild } from '../../system/bundle/copy';
import { hasCode } from '../../system/errors';
import { parseOrThrow } from '../../system/json';
import { withLock } from '../../system/lock';
import { ancestorsOf } from '../../system/processes';
import { type Presence, PresenceFiles } from '../../windows/presence';
import { readWindows } from '../../windows/readWindows';
import { isHangUp, requestAction } from '../../windows/requests';
import type { Machine } from '../machine';
import { windowsByNearness } from '../peers';

interface Asking {
  /** The peer that has one of these open is asked first. */
  readonly terminalIds?: readonly string[];
  /** It must not be asked twice, if its peer goes before it has answered. */
  readonly onlyOnce?: boolean;
}

/** A worktree's set-up command can take long. */
const ANSWER_MS = 30 * 60_000;
const PEER_START_MS = 30_000;
const LOOK_MS = 50;
const MOST_HANG_UPS = 3;

/** Runs an action in a window, or else in the background peer, which it starts if need be. */
export async function ask<Action extends Asked>(
  machine: Machine,
  action: Action,
  argument: RequestOf<Action>,
  { terminalIds = [], onlyOnce = false }: Asking = {},
): Promise<AnswerOf<Action>> {
  const passedOver = new Set<string>();
  for (let hangUps = 0; ;) {
    const peers = (await livingPeers(machine, terminalIds)).filter(({ id }) => !passedOver.has(id));
    const { id, socket = '' } = peers[0] ?? (await backgroundPeer(machine, passedOver));
    passedOver.add(id);
    try {
      const answer = await requestAction(socket, action, argument, ANSWER_MS);
      if (answer !== NOT_HERE) return parseOrThrow<unknown>(ANSWERS[action], answer) as AnswerOf<Action>;
    } catch (error) {
      const hasArrived = !hasCode(error, 'ENOENT', 'ECONNREFUSED');
      if (hasArrived && !isHangUp(error)) throw error;
      if ((hasArrived && onlyOnce) || ++hangUps > MOST_HANG_UPS)
        throw new Error(
          'The process that was asked has gone before it answered, so it may or may not have been done.',
          { cause: error },
        );
    }
  }
}

/** The likeliest first. */
async function livingPeers(
  { dataFolder, processes }: Machine,
  terminalIds: readonly string[],
): Promise<Presence[]> {
  const living = (await readWindows({ presenceFiles: new PresenceFiles(dataFolder), processes }))
    .flatMap(({ presence, alive }) => (alive ? presence : []))
    // Neither an earlier release's window nor another machine's can be asked.
    .filter((presence) => presence.editorId !== undefined && presence.elsewhere === undefined);
  const has = ({ terminals }: Presence): number =>
    Number(terminals.some(({ id }) => terminalIds.includes(id)));
  return [
    ...windowsByNearness(await ancestorsOf(processes, process.pid), living),
    ...living.filter(({ background }) => background),
  ].sort((a, b) => has(b) - has(a));
}

/** Of commands that run at once, only the first starts one. */
function backgroundPeer(machine: Machine, passedOver: ReadonlySet<string>): Promise<Presence> {
  return withLock(join(machine.dataFolder, 'background'), async () => {
    const peers = await livingPeers(machine, []);
    return peers.find(({ id, background }) => background && !passedOver.has(id)) ?? startPeer(machine);
  });
}

async function startPeer(machine: Machine): Promise<Presence> {
  const { dataFolder, userHome } = machine;
  const build = await copyBuild(__dirname, join(dataFolder, 'bin'));
  // Windows needs more of its variables to run anything, and no holder there writes them down.
  const isWindows = process.platform === 'win32';
  const { executable, args, env } = backgroundPeerIn(build, lastingVariablesOf(process.env));
  const child = spawn(executable, args, {
    cwd: userHome,
    env: { ...(isWindows && process.env), ...env },
    detached: true,
    windowsHide: true,
    stdio: 'ignore',
  });
  child.on('error', () => undefined).unref();
  for (
    const deadline = performance.now() + PEER_START_MS;
    child.exitCode === null && performance.now() < deadline;
  ) {
    const started = (await livingPeers(machine, [])).find(({ host }) => host.pid === child.pid);
    if (started) return started;
    await delay(LOOK_MS);
  }
  throw new Error(`The background process did not start. ${join(dataFolder, 'background.log')} may say why.`);
}
