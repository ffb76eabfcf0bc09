// A shutdown is no power cut: the agent hears that its terminal has gone, and has time to record something.
import { expect, test, vi } from 'vitest';
import { terminalAgents } from '../../extension/agents';
import { driven } from '../support/driven';
import { processes } from '../support/holder/rig';
import { untilEnded } from '../support/machine/processes';

vi.setConfig({ testTimeout: 300_000 });

test.each(terminalAgents)(
  'a turn of $label that a hang-up ended comes back as interrupted',
  async ({ id }) => {
    const { machine, model, json, start, talk, hasStatus, crash } = await driven(id);
    await start('one');
    await json('wait', 'api');
    await json('send', 'api', 'two\nhold');
    await model.received('two');
    await hasStatus('working');

    const [{ process: holder }] = await machine.held.holders();
    const [agent] = await processes.descendants(holder.pid);
    process.kill(holder.pid, 'SIGKILL');
    await untilEnded([agent]);
    await crash();
    await json('open', 'shop');

    await hasStatus('interrupted');
    expect(await talk('three')).toMatchObject({ status: 'idle' });
  },
);
