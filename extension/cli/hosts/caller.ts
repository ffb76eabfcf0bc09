import { homedir } from 'node:os';
import { HostList } from '../../hosts/list';
import type { Caller } from '../../hosts/transport';
import { messageOf } from '../../system/errors';
import { dataFolderOf } from '../../system/paths';
import { warn } from '../output';

const { env, platform } = process;

export const caller: Caller = { env, platform, userHome: homedir() };
export const dataFolder = dataFolderOf(env, caller.userHome);
export const reportError = (error: unknown): void => warn(messageOf(error));
export const hostList = new HostList(dataFolder, reportError);
