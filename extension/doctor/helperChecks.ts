import { mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import { inheritedVariables, LISTENER_FILE } from '../agents';
import { editorRuntimes } from '../agents/sharedSettings';
import { SERVER, standbyIn } from '../launch/plugin';
import { LAUNCH_CHECK } from '../system/commandLine';
import { isFile, listFolder, replaceFile } from '../system/files';
import { type Ended, runProgram, type RunOptions } from '../system/runProgram';
import { AS_NODE } from '../system/runtime';
import { type Bench, type Check, expectSoon, PROGRAM_MS } from './check';

type Run = (program: string, args: string[], options?: Partial<RunOptions>) => Promise<Ended>;

const clientInfo = { name: 'doctor', version: '1' };
const CALL_A_TOOL = [
  { id: 1, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } },
  { method: 'notifications/initialized' },
  { id: 2, method: 'tools/list' },
  { id: 3, method: 'tools/call', params: { name: 'doctor' } },
]
  .map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
  .join('');

/** One for this program's runtime, and one for that of each editor which has run us. */
export async function helperChecks(bench: Bench): Promise<Check[]> {
  const runtimes = new Set([process.execPath]);
  for (const runtime of await editorRuntimes(bench.dataFolder).catch(() => []))
    if (await isFile(runtime).catch(() => false)) runtimes.add(runtime);
  return [...runtimes].map((runtime) => ({
    id: 'helpers',
    title: l10n.t('Our helper programs run under {0}', runtime),
    run: () => checkHelpers(runtime, bench),
  }));
}

async function checkHelpers(runtime: string, { folder: parent, bundleFolder, env }: Bench): Promise<void> {
  const folder = await mkdtemp(join(parent, 'helpers-'));
  const run: Run = (program, args, options) =>
    runProgram(runtime, [join(bundleFolder, program), ...args], {
      cwd: folder,
      timeoutMs: PROGRAM_MS,
      ...options,
      env: { ...env, ...AS_NODE, AI_WORKSPACE_HOME: folder, ...options?.env },
    });
  // Any call starts the server and loads the code of its tools, even one that is refused.
  const tools = standbyIn({ runtime, bundleFolder, dataFolder: folder }, join(bundleFolder, 'plugin'), [
    'threads',
  ]);
  const calling = { cwd: folder, timeoutMs: PROGRAM_MS, input: CALL_A_TOOL, awaits: 'isError' };

  expectOutput(LAUNCH_CHECK, await run(LAUNCH_CHECK, ['--lost=doctor']), 'doctor');
  const called = await runProgram(tools.executable, tools.args, {
    ...calling,
    env: { ...env, ...tools.env },
  });
  expectOutput(join('plugin', SERVER), called, 'no tool doctor');
  expectOutput('prompt-relay.cjs', await relayOneAnswer(run, folder), 'yes');
}

async function relayOneAnswer(run: Run, folder: string): Promise<Ended> {
  await writeFile(join(folder, LISTENER_FILE), '');
  // An agent that runs the doctor has set these for itself.
  const env = Object.fromEntries(inheritedVariables.map((name) => [name, undefined]));
  const relaying = run('prompt-relay.cjs', [folder], { input: '{}', env });
  const requests = async (): Promise<string[]> =>
    (await listFolder(folder)).filter((name) => name.endsWith('.request'));
  const answering = async (): Promise<void> => {
    await expectSoon(async () => (await requests()).length > 0, '');
    for (const name of await requests())
      await replaceFile(join(folder, name.replace(/request$/, 'answer')), 'yes');
  };
  const [ended] = await Promise.all([relaying, answering().catch(() => undefined)]);
  return ended;
}

function expectOutput(program: string, { stdout, stderr }: Ended, text: string): void {
  if (!stdout.includes(text))
    throw new Error(l10n.t('{0} did not answer. {1}', program, /.*Error.*/.exec(stderr)?.[0] ?? ''));
}
