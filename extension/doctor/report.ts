import { basename, dirname, join } from 'node:path';
import * as l10n from '@vscode/l10n';
import { agents, labelOfAgent, type Refusal, terminalAgentOf } from '../agents';
import { printable } from '../system/printable';
import { shortList } from '../system/text';
import type { CheckResult } from './check';
import type { AgentFinding, Diagnosis, FolderFinding } from './diagnose';

/** For a person, who may paste it into a bug report. */
export function formatDiagnosis(diagnosis: Diagnosis, userHome: string): string {
  const report = [
    `${diagnosis.system}\n`,
    section(l10n.t('Agents'), diagnosis.agents.flatMap(describeAgent)),
    section(l10n.t('Config folders'), diagnosis.folders.flatMap(describeFolder)),
    section(l10n.t('Checks'), diagnosis.checks.map(describeCheck)),
    section(l10n.t('Problems'), diagnosis.problems),
  ].join('\n');
  const folders = diagnosis.folders.map(({ folder }) => folder).sort((a, b) => b.length - a.length);
  return withoutNames(
    folders.reduce((text, folder) => text.replaceAll(folder, () => withoutParents(folder, userHome)), report),
    userHome,
  );
}

/** The folders above a config folder may be named after a project or a client. */
function withoutParents(folder: string, userHome: string): string {
  const isDefault = agents.some(({ defaultHomeName }) => folder === join(userHome, defaultHomeName));
  return isDefault || dirname(folder) === userHome ? folder : join('…', basename(folder));
}

/** Takes out the user's home, their name in other paths, and the project that a transcript's folder spells. */
export function withoutNames(text: string, userHome: string): string {
  const names = userHome
    .split(/[\\/]/)
    .map((name) =>
      name.replace(/[^\p{L}\p{N}]/gu, (sign) => `\\u{${(sign.codePointAt(0) ?? 0).toString(16)}}`),
    );
  const end = String.raw`(?![\p{L}\p{N}_-])`;
  const user = names.findLast(Boolean);
  const plain = text
    .replace(/([\\/]projects[\\/])[^\\/\s'"]+/g, '$1…')
    .replace(/([\\/])--[^\\/\n]+--(?![\w-])/g, '$1…');
  const shortened =
    user === undefined
      ? plain
      : plain
          .replace(new RegExp(names.join(String.raw`[\\/]+`) + end, 'giu'), '~')
          .replace(new RegExp(String.raw`(?<=[\\/])${user}${end}`, 'giu'), '…');
  // Another spelling of it, as Windows' short one, or its name on Windows as WSL sees it.
  return shortened.replace(/([\\/](?:Users|home)[\\/])[^\\/\n]+(?=[\\/])/gi, '$1…');
}

function section(heading: string, lines: readonly string[]): string {
  const body = lines.length > 0 ? lines : [l10n.t('none')];
  return `${heading}\n${body.map((line) => `  ${printable(line)}\n`).join('')}`;
}

function describeAgent({ agent, executable, version, refused }: AgentFinding): string[] {
  const { label, installCommand } = terminalAgentOf(agent);
  if (executable === null) return [l10n.t('{0}: not found. Install it with "{1}".', label, installCommand)];
  const found = l10n.t('{0}: found, as {1}', label, executable);
  return [
    `${found} (${version ?? l10n.t('it tells no version')})`,
    ...refused.map((refusal) => `  ${describeRefusal(refusal)}`),
  ];
}

function describeRefusal({ flag, cause }: Refusal): string {
  return cause === 'policy'
    ? l10n.t("{0} is left out: your organization's settings forbid it.", flag)
    : l10n.t('{0} is left out: this version does not have it.', flag);
}

function describeFolder({
  agent,
  folder,
  exists,
  conversations,
  live,
  unknownRecords,
}: FolderFinding): string[] {
  const contents = exists ? l10n.t('{0} stored, {1} live', conversations, live) : l10n.t('no such folder');
  const unknown = Object.entries(unknownRecords).map(([type, count]) => `${type} (${count})`);
  return [
    `${labelOfAgent(agent).label}: ${folder} (${contents})`,
    ...(unknown.length > 0
      ? [`  ${l10n.t('Records of unknown types, which are passed over: {0}', shortList(unknown, 20))}`]
      : []),
  ];
}

function describeCheck({ title, result, reason }: CheckResult): string {
  const words = { ok: l10n.t('ok'), failed: l10n.t('FAILED'), untried: l10n.t('not tried') };
  return [`${title}: ${words[result]}`, reason].filter(Boolean).join('. ');
}
