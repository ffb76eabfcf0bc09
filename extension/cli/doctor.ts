import { terminalAgentOf } from '../agents';
import { readSharedSettings } from '../agents/sharedSettings';
import { locateExecutable } from '../launch/executables';
import { diagnose, formatDiagnosis } from '../sessions/diagnostics';
import { formatJson } from '../system/json';
import type { Machine } from './machine';
import { print } from './output';

export async function examine(machine: Machine, { json }: { json?: boolean }): Promise<void> {
  const { problems, history, userHome } = machine;
  const settings = await readSharedSettings(machine.dataFolder);
  const live = await machine.findLive();
  const diagnosis = await diagnose({
    history,
    live: { all: live.all, problems: [...problems, ...live.problems] },
    executableOf: (agent) => locateExecutable(terminalAgentOf(agent), settings.executableOf(agent), userHome),
  });
  await print(json ? formatJson(diagnosis) : formatDiagnosis(diagnosis));
}
