import { join } from 'node:path';
import { listFolder } from '../../system/files';
import { tryReadJson } from '../../system/json';
import { dataFolderOf } from '../../system/paths';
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
      if (report?.pid === parentPid && report.shown) reports.push(report);
    }
  }
  return reports.sort((a, b) => b.writer.startedAt - a.writer.startedAt)[0];
}
