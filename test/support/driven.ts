import path from 'node:path';
import { onTestFinished } from 'vitest';
import { CLI, commandLineIn } from './cli';
import { TestTerminal } from './holder/terminal';
import { Machine } from './machine/machine';
import { killTrees } from './machine/processes';
import { until } from './until';

/** One real agent, in a terminal called `api`, which the built command line drives with no editor. */
export async function driven(agent: string) {
  const machine = await Machine.create({ furtherAgents: [agent] });
  onTestFinished(() => machine.dispose());
  const shop = await machine.addProject('shop', { branch: 'main' });
  const node = path.join(machine.bin, 'node');
  const { run, json } = commandLineIn(shop, machine.env, node);
  const row = async () => (await json('workspaces'))[0].terminals[0];

  return {
    ...{ machine, shop, run, json, row },
    model: machine.models[agent],

    start: (prompt: string, ...args: string[]) =>
      json('new', agent, prompt, '--workspace', 'shop', '--name', 'api', '--', ...args),

    /** Has one exchange. Returns its status and its reply. */
    async talk(text: string) {
      await json('send', 'api', text);
      return json('wait', 'api');
    },

    async hasStatus(status: string): Promise<void> {
      await until(`the status ${status}`, async () => {
        const found = await row();
        if (found.status !== status) throw new Error(`It is ${found.status}.`);
        return true;
      });
    },

    attach(): TestTerminal {
      const terminal = new TestTerminal(node, [CLI, 'attach', 'api'], {
        cwd: shop,
        env: machine.env,
        rows: 40,
      });
      onTestFinished(() => killTrees([terminal.pty.pid]));
      return terminal;
    },

    /** As a power cut does. */
    crash: () => machine.held.killAll(),
  };
}
