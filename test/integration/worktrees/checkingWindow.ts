// Runs a command in a scratch checkout, as a window that a test can kill.
import { execFileSync } from 'node:child_process';
import { createProcesses } from '../../../extension/system/processes';
import { runCommand } from '../../../extension/worktrees/runCommand';
import { Scratches } from '../../../extension/worktrees/scratch';

const [dataFolder, repository, command] = process.argv.slice(2);
const processes = createProcesses(process.platform);
const head = execFileSync('git', ['-C', repository, 'rev-parse', 'HEAD'], { encoding: 'utf8' }).trim();
const run = {
  shell: '/bin/sh',
  env: process.env,
  seconds: 60,
  signal: new AbortController().signal,
  processes,
};
void new Scratches({ dataFolder, processes, reportError: console.error }).use(repository, head, (scratch) =>
  runCommand(command, { ...run, scratch }),
);
