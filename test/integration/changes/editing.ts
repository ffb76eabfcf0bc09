// Agents that edit files, in the real app on fake ports.
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { structuredPatch } from 'diff';
import which from 'which';
import { expectedTranscript } from '../../../extension/agents/claude/transcript';
import type { PlayedClaude, ScratchHome } from '../../support/app';
import { claude, jsonLines, writeOld } from '../../support/transcripts';
import { read } from '../worktrees/repository';

/** Writes a file as Claude's Write does, and returns the records of that. */
export function writing(filePath: string, content: string): object[] {
  const [id, originalFile] = [`toolu_${randomUUID()}`, existsSync(filePath) ? read(filePath) : null];
  mkdirSync(dirname(filePath), { recursive: true });
  writeFileSync(filePath, content);
  const toolUseResult = {
    type: originalFile === null ? 'create' : 'update',
    filePath,
    content,
    originalFile,
    structuredPatch:
      originalFile === null
        ? []
        : structuredPatch('', '', originalFile, content, '', '', { context: 3 }).hunks,
  };
  return [
    claude.call(id, 'Write', { file_path: filePath, content }),
    { ...claude.result(id, 'Written.'), toolUseResult },
  ];
}

export function running(command: string): object[] {
  const id = `toolu_${randomUUID()}`;
  return [claude.call(id, 'Bash', { command }), claude.result(id, '')];
}

export function turn(prompt: string, ...steps: object[][]): object[] {
  const promptId = randomUUID();
  return [claude.user(prompt), ...steps.flat(), claude.reply('Done.')].map((each) => ({ ...each, promptId }));
}

/** A conversation that ended long ago. Returns its id. */
export function writeEnded(home: ScratchHome, records: object[], minute = 0): string {
  const sessionId = randomUUID();
  const lines = jsonLines(records.map((each) => ({ ...each, cwd: home.shop, sessionId })));
  writeOld(expectedTranscript(home.claudeFolder, home.shop, sessionId), lines, minute);
  return sessionId;
}

/** A subagent that is still at work. Returns its id. */
export function writeSubagent(parent: PlayedClaude, records: object[]): string {
  const agentId = `a${randomUUID().slice(0, 8)}`;
  const file = join(parent.transcript.replace(/\.jsonl$/, ''), 'subagents', `agent-${agentId}`);
  const own = { agentId, isSidechain: true, sessionId: parent.id, timestamp: new Date().toISOString() };
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(`${file}.meta.json`, '{"finished":false}');
  writeFileSync(
    `${file}.jsonl`,
    jsonLines([claude.user('Help'), ...records].map((each) => ({ ...each, ...own }))),
  );
  return agentId;
}

/** From now on, git notes each of its runs. Returns what reads them. */
export function countGit(home: ScratchHome): () => string[] {
  const [log, real] = [join(home.folder, 'git.log'), which.sync('git')];
  writeFileSync(log, '');
  writeFileSync(join(home.folder, 'bin', 'git'), `#!/bin/sh\necho "$*" >> '${log}'\nexec '${real}' "$@"\n`, {
    mode: 0o755,
  });
  return () => read(log).split('\n').filter(Boolean);
}
