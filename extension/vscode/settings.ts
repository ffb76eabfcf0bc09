import { homedir } from 'node:os';
import * as vscode from 'vscode';
import * as z from 'zod';
import { type AgentId, TerminalLocation } from '../../shared/model';
import { terminalAgentOf } from '../agents';
import { type AgentSettings, HISTORY_REACHES } from '../agents/settings';

const setting = (key: string): unknown => vscode.workspace.getConfiguration().get(key);

/**
 * For what a project may not set. The manifest's scope is not enough: the editor drops a project's `a.b.c`, but
 * merges its `"a.b": {"c": …}`.
 */
const usersOwn = (key: string): unknown => vscode.workspace.getConfiguration().inspect(key)?.globalValue;

const setUsersOwn = async (key: string, value: unknown): Promise<void> =>
  vscode.workspace.getConfiguration().update(key, value, vscode.ConfigurationTarget.Global);

const Percent = z.number().min(0).max(99);

export const agentSettings: AgentSettings = {
  onDidChange: (listener) => vscode.workspace.onDidChangeConfiguration(() => listener()),
  executableOf: (agent) =>
    z
      .string()
      .catch('')
      .parse(usersOwn(`aiWorkspace.${agent}.path`)),
  asksOnRestore: (agent) => setting(`aiWorkspace.${agent}.askOnRestore`) === true,
  usesHooks: (agent) => setting(`aiWorkspace.${agent}.hooks`) !== false,
  usesThreads: (agent) => setting(`aiWorkspace.${agent}.threads`) === true,
  historyTools: () => z.enum(HISTORY_REACHES).catch('off').parse(usersOwn('aiWorkspace.historyTools')),
  keepsTranscripts: () => usersOwn('aiWorkspace.keepTranscripts') !== false,
  keepsAllTranscripts: () => usersOwn('aiWorkspace.keepAllTranscripts') === true,
  setKeepsAllTranscripts: (keeps) => setUsersOwn('aiWorkspace.keepAllTranscripts', keeps),
  keepsAlive: () => usersOwn('aiWorkspace.keepAlive') === true,
  setKeepsAlive: (keeps) => setUsersOwn('aiWorkspace.keepAlive', keeps),
  furtherHomes: () => z.array(z.string()).catch([]).parse(usersOwn('aiWorkspace.configFolders')),
  defaultHomeOf,
  restoreOnStartup,
  wantsAlert: (kind) => setting(`aiWorkspace.notify.${kind}`) !== false,
  quotaAlertPercent() {
    const value = setting('aiWorkspace.notify.quota');
    // The settings beside it are turned off with `false`.
    return value === false ? 0 : Percent.catch(80).parse(value);
  },
  quotaReservePercent: () => Percent.catch(0).parse(usersOwn('aiWorkspace.quotaReserve')),
  systemAlerts,
  alertCommand: () => z.string().trim().catch('').parse(usersOwn('aiWorkspace.notify.command')),
  setUpCommandFor(repository) {
    const settings = vscode.workspace.getConfiguration(undefined, vscode.Uri.file(repository));
    return z.string().trim().catch('').parse(settings.get('aiWorkspace.worktree.setupCommand'));
  },
  checkFor(repository) {
    const settings = vscode.workspace.getConfiguration(undefined, vscode.Uri.file(repository));
    return {
      command: z.string().trim().catch('').parse(settings.get('aiWorkspace.worktree.checkCommand')),
      seconds: z.int().min(1).max(86_400).catch(900).parse(settings.get('aiWorkspace.worktree.checkSeconds')),
    };
  },
};

export function terminalLocation(): TerminalLocation {
  return z
    .string()
    .trim()
    .toLowerCase()
    .pipe(TerminalLocation)
    .catch('editor')
    .parse(setting('aiWorkspace.terminalLocation'));
}

function restoreOnStartup(): 'ask' | 'always' | 'never' {
  return z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(['ask', 'always', 'never']))
    .catch('ask')
    .parse(usersOwn('aiWorkspace.restoreOnStartup'));
}

function systemAlerts(): 'on' | 'sound' | 'off' {
  const value = setting('aiWorkspace.notify.system');
  // The settings beside it are turned off with `false`.
  if (value === false) return 'off';
  return z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(['on', 'sound', 'off']))
    .catch('on')
    .parse(value);
}

export function shellIntegrationEnabled(): boolean {
  return setting('terminal.integrated.shellIntegration.enabled') !== false;
}

const TerminalEnvironment = z.record(z.string(), z.string().nullable()).catch({});

function defaultHomeOf(agent: AgentId): string | undefined {
  return terminalVariable(terminalAgentOf(agent).homeVariable);
}

/** What a new terminal gets, before its rc files run. */
export function terminalVariable(variable: string): string | undefined {
  const platform = { darwin: 'osx', win32: 'windows' }[process.platform as string] ?? 'linux';
  const env = {
    ...process.env,
    ...TerminalEnvironment.parse(setting(`terminal.integrated.env.${platform}`)),
  };
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  const value = env[variable]
    ?.replace(/\$\{env:(\w+)\}/g, (_, name: string) => process.env[name] ?? '')
    .replaceAll('${workspaceFolder}', () => folder ?? '')
    .replaceAll('${userHome}', () => homedir());
  return value === '' ? undefined : value;
}
