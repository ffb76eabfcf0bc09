import { basename, isAbsolute } from 'node:path';
import { type Holders, HOLDER_VARIABLE, TERMINAL_VARIABLE } from '../holder/port';
import type { HeldAgents } from '../keepAlive/heldAgents';
import type { HeldLaunches } from '../keepAlive/heldLaunches';
import { runProgram } from '../system/runProgram';
import { type Command, commandLineFor, shellKindOf } from '../system/shells';
import type { RunRef } from '../windows/openTerminal';
import type { PresencePublisher } from '../windows/publisher';
import type { ThisWindow } from '../windows/thisWindow';
import type { Launches } from './launcher';
import type { Prepared } from './prepareLaunch';

interface Parts {
  readonly holders: Holders;
  readonly heldAgents: HeldAgents;
  readonly heldLaunches: HeldLaunches;
  /** By terminal id, the variables of the command that has asked for it. */
  readonly callerVariables: ReadonlyMap<string, NodeJS.ProcessEnv>;
  readonly window: ThisWindow;
  readonly presence: PresencePublisher;
  readonly userHome: string;
  readonly platform: NodeJS.Platform;
  readonly env: NodeJS.ProcessEnv;
}

const ANSWER_WITHIN_MS = 5000;
const MARK = 'AI-WORKSPACE-ANSWER';

/** The background peer's launches. It has no tabs, so each agent starts in a holder. */
export class UnseenLauncher implements Launches {
  constructor(private readonly parts: Parts) {}

  async fit(_run: RunRef, prepared: Prepared): Promise<Prepared> {
    if (!prepared.command) throw new Error('A plain terminal needs an editor window.');
    await this.parts.heldLaunches.prepare();
    return prepared;
  }

  /** Its agent runs already, and there is nothing to show it in. */
  attach(): Promise<void> {
    return Promise.resolve();
  }

  async launch(run: RunRef, { spec, command }: Prepared): Promise<boolean> {
    const { holders, heldAgents, callerVariables, window, presence } = this.parts;
    const callers = callerVariables.get(run.id);
    const dropped = { ELECTRON_RUN_AS_NODE: null, [HOLDER_VARIABLE]: null, [TERMINAL_VARIABLE]: null };
    const all = Object.entries({ ...(callers ?? this.parts.env), ...dropped, ...spec.env, PWD: spec.cwd });
    const env = Object.fromEntries(all.map(([name, value]) => [name, value ?? undefined]));
    const program = command && (await this.#shellFor(command, env, callers !== undefined));
    if (!program || !window.current(run)) return false;
    window.apply(run, { type: 'promptReached', isBusy: false });
    await presence.publish();
    const { id } = await holders.start({ terminalId: run.id, ...program, cwd: spec.cwd, env });
    await heldAgents.review();
    const open = window.current(run);
    if (!open || open.holder) return true;
    // A window has taken it over, or it has ended before it could be kept.
    const ended = (await holders.read()).ended.find((each) => each.id === id);
    if (ended) throw new Error(`It exited at once, with code ${ended.exit?.code ?? 'unknown'}.`);
    window.remove(run);
    return true;
  }

  /**
   * A tab's shell has read the user's rc files. A caller's variables come from such a shell, and must not be
   * overwritten, so for a caller they are read only for an alias or a function.
   */
  async #shellFor(
    command: Command,
    env: NodeJS.ProcessEnv,
    hasCaller: boolean,
  ): Promise<Pick<Command, 'executable' | 'args'>> {
    const { platform, userHome } = this.parts;
    const plainly = { executable: '/bin/sh', args: ['-c', commandLineFor('posix', command, platform)] };
    const shell = env.SHELL ?? '';
    const kind = shellKindOf(shell);
    if ((kind !== 'posix' && kind !== 'fish') || (hasCaller && isAbsolute(command.executable)))
      return plainly;

    // The editor's terminals are login shells on macOS alone.
    const flags = [...(platform === 'darwin' ? ['-l'] : []), '-i'];
    const name = basename(command.executable);
    const question = `echo ${MARK}; ${commandLineFor(kind, { executable: 'type', args: [name], env: {} }, platform)}`;
    const asked = {
      cwd: userHome,
      env: { ...env, LC_ALL: 'C' },
      timeoutMs: ANSWER_WITHIN_MS,
      detached: true,
    };
    const said = await runProgram(shell, [...flags, '-c', question], asked).then(
      ({ stdout }) => stdout,
      () => '',
    );
    // An rc file that starts another shell in its place would never get to the line.
    const meaning = said.split(`${MARK}\n`)[1];
    if (meaning === undefined || (hasCaller && !/ is (aliased|an alias|a (shell )?function)/.test(meaning)))
      return plainly;
    // Without job control Ctrl+Z stops the agent, and does not end its shell.
    const jobs = kind === 'posix' ? ['+m'] : [];
    return { executable: shell, args: [...flags, ...jobs, '-c', commandLineFor(kind, command, platform)] };
  }
}
