import { join } from 'node:path';
import { listFolder } from '../../system/files';
import { tryReadJson } from '../../system/json';
import { dataFolderOf } from '../../system/paths';
import { whence } from '../../system/thisMachine';
import type { ToolCallOrigin } from '../extras';
import { REPORT_NAME, reportsFolderIn } from './protocol';
import { Report } from './report';

/** The newest report of the agent whose child a tool server is. */
export async function reportOfCaller({
  env,
  parentPid,
  userHome,
}: ToolCallOrigin): Promise<Report | undefined> {
  const dataFolder = dataFolderOf(env, userHome);
  const reports: Report[] = [];
  for (const agent of await listFolder(reportsFolderIn(dataFolder))) {
    const folder = reportsFolderIn(dataFolder, agent);
    for (const name of (await listFolder(folder)).filter((each) => REPORT_NAME.test(each))) {
      const report = await tryReadJson(Report, join(folder, name));
      if (report?.pid !== parentPid || !report.shown) continue;
      if (whence(report.origin ?? {}, report.writer.startedAt) === 'here') reports.push(report);
    }
  }
  // An agent that runs several sessions starts a server for each, and names that session in a variable.
  const named = reports.filter(({ shown }) => Object.values(env).includes(shown?.id));
  return (named.length > 0 ? named : reports).sort((a, b) => b.writer.startedAt - a.writer.startedAt)[0];
}
