// `workspace.yaml` is the only place that has a session's name.
import { join } from 'node:path';
import { FAILSAFE_SCHEMA, load, nullCoreTag } from 'js-yaml';
import { readText } from '../../system/files';
import { asFields, asText } from '../fields';
import { quietly } from '../reporting/mailbox';
import { WORKSPACE_FILE } from './sessionFiles';

export interface Workspace {
  readonly cwd?: string;
  readonly branch?: string;
  /** Given by the user. */
  readonly name?: string;
  /** Generated, or the first prompt. */
  readonly autoName?: string;
}

/** A name such as `007` stays text. */
const schema = FAILSAFE_SCHEMA.withTags(nullCoreTag);

export async function readWorkspace(sessionFolder: string): Promise<Workspace> {
  return parseWorkspace((await readText(join(sessionFolder, WORKSPACE_FILE))) ?? '');
}

export function parseWorkspace(text: string): Workspace {
  const fields = asFields(quietly(() => load(text, { schema })));
  const [name, summary] = [oneLine(fields.name), oneLine(fields.summary)];
  // Before there was `user_named`, the generated one was the `summary`.
  const isGiven = fields.user_named !== 'false';
  return {
    cwd: asText(fields.cwd) || undefined,
    branch: oneLine(fields.branch),
    name: isGiven ? name : undefined,
    autoName: isGiven ? summary : (name ?? summary),
  };
}

function oneLine(value: unknown): string | undefined {
  return asText(value)?.replace(/\s+/g, ' ').trim() || undefined;
}
