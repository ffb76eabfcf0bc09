import { join } from 'node:path';
import { terminalAgents } from '../agents';
import { AS_NODE } from '../system/runtime';
import type { Command } from '../system/shells';

/** Who and where the user is, and how to reach the desktop. No key is among them, since they are written to a file. */
const LASTING =
  /^(HOME|USER|LOGNAME|SHELL|PATH|TMPDIR|TZ|LANG|LC_\w+|XDG_\w+|DISPLAY|WAYLAND_DISPLAY|DBUS_SESSION_BUS_ADDRESS|WSL_\w+|AI_WORKSPACE_HOME)$/;

/** What the background peer gets of an editor's variables. The user's shell gives the agents that it starts the rest. */
export function lastingVariablesOf(env: NodeJS.ProcessEnv): Record<string, string> {
  const isKept = (name: string): boolean =>
    LASTING.test(name) || terminalAgents.some(({ homeVariable }) => homeVariable === name);
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) =>
      value !== undefined && isKept(name) ? [[name, value]] : [],
    ),
  );
}

export function backgroundPeerIn(bundleFolder: string, env: Readonly<Record<string, string>>): Command {
  return {
    executable: process.execPath,
    args: [join(bundleFolder, 'background.cjs')],
    env: { ...env, ...AS_NODE },
  };
}
