import { execFile } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Handlers } from '../../app/serving/requests';
import { AS_NODE } from '../../system/runtime';
import { findAgent } from '../driving/findTerminal';
import { openMachine } from '../machine';

/** In JSON, it must still fit a line of the connection. */
const MOST_OUTPUT_MB = 12;

/** What the command line of another machine asks of this one. */
export function commandHandlers(hangUp: AbortSignal): Handlers<'command' | 'findTerminal'> {
  return {
    command: ({ args, input, endsWithCaller }) =>
      new Promise((resolve, reject) => {
        const options = {
          cwd: homedir(),
          env: { ...process.env, ...AS_NODE },
          maxBuffer: MOST_OUTPUT_MB * 1024 * 1024,
          signal: endsWithCaller ? hangUp : undefined,
          windowsHide: true,
        };
        const child = execFile(
          process.execPath,
          [join(__dirname, 'cli.cjs'), ...args],
          options,
          (error, stdout, stderr) => {
            if (error?.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER')
              reject(new Error(`Its output is over the limit of ${MOST_OUTPUT_MB} MB. Ask for less.`));
            else resolve({ code: child.exitCode ?? 1, stdout, stderr });
          },
        );
        child.stdin?.on('error', () => undefined).end(input);
      }),

    async findTerminal({ name }) {
      const { saved, title, sessionId, isOpen } = await findAgent(await openMachine([]), name);
      if (!saved) throw new Error(`"${title}" is in no workspace.`);
      return {
        terminalId: saved.terminal.id,
        name: saved.terminal.name,
        sessionId,
        state: isOpen ? 'running' : 'closed',
      };
    },
  };
}
