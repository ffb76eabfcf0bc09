import { once } from 'node:events';
import { asJob, STOPPED_SIGNAL } from '../../../extension/holder/server/jobControl';
import { AGENT } from '../../support/holder/rig';
import { until } from '../../support/until';
import { test } from './rigged';

// The other tests have this machine's sh. Here the test's own process stands where the holder does.
test("bash, which is a Mac's shell for the job, stops and continues the agent without a word", async ({
  rig,
  expect,
}) => {
  const { executable, args } = asJob({ ...AGENT, cwd: rig.home }, 'darwin');
  const terminal = rig.open(executable, args);
  const agent = await rig.standIns.next();

  for (const round of [1, 2]) {
    const stopped = once(process, STOPPED_SIGNAL);
    process.kill(agent.start.pid, 'SIGTSTP');
    await stopped;
    terminal.pty.kill('SIGCONT');
    await until('the agent to go on', () => agent.continued === round);
    terminal.type(String(round));
    await terminal.shows(String(round));
  }
  await agent.do('exit', 148);
  expect([await terminal.exitCode, terminal.output]).toEqual([148, '12']);
});
