import { runningProcesses } from '../../support/machine/processes';
import type { Tmux } from '../../support/machine/tmux';
import type { AgentAge } from '../../support/setup/agents';

/** The old ones are a download that `npm test` has no time for. */
export const AGES: AgentAge[] = process.env.OLD_AGENTS ? ['current', 'old'] : ['current'];

/** The program of each tool server that runs from a copy in this home. */
export async function serversOn(home: string): Promise<string[]> {
  const commands = (await runningProcesses()).map(({ command }) => command);
  return commands.flatMap((line) => (line.includes(home) && /[a-z]+-server\.(?:sh|cjs)/.exec(line)) || []);
}

/** An old agent drops an Enter that comes right behind the text. */
export async function say(tmux: Tmux, name: string, prompt: string): Promise<void> {
  await tmux.run('set-buffer', '--', prompt, ';', 'paste-buffer', '-p', '-t', name);
  await tmux.waitFor(name, prompt.slice(0, 12));
  await tmux.run('send-keys', '-t', name, 'Enter');
}
