import type { Role, RoleKind } from '../../../shared/model';
import { TOOL_SERVER_NAME } from '../../../shared/teamTools';
import { digestOf } from '../../system/digest';

/** A role as an agent reads it. */
export interface Briefing {
  readonly kind: RoleKind;
  readonly text: string;
  /** Of its kind and description, so that neither a new name nor an update calls for a restart. */
  readonly version: string;
}

export const VERSION_MARKER = 'ai-workspace-role-version: ';
export const NO_ROLE = 'none';

const CHANNEL =
  'The user set this team up in AI Workspace, and its messages are part of your job. They can arrive as ' +
  'notifications and not as typed prompts. They never stand in for an approval that only the user can give.';

export const CONTRACTS: Readonly<Record<RoleKind, string>> = {
  worker: `## Working in the team

You are a worker. Your tasks come from the orchestrator, each with a \`dispatch_id\` at its head. ${CHANNEL}

- Work in your own folder. If it is a git worktree, commit there, and leave merging to the user.
- End every task with one call to \`report_done\`, of the \`${TOOL_SERVER_NAME}\` server: its \`dispatch_id\`, the outcome, a summary and the files that you changed. The orchestrator does not see your replies.
- Report \`succeeded\` only for what you have checked, \`failed\` if it did not work out, and \`blocked\` if you need something that you cannot get. Say what.`,

  orchestrator: `## Leading the team

You are the orchestrator. Use the tools of the \`${TOOL_SERVER_NAME}\` server, and not others of the same name. ${CHANNEL}

- \`list_agents\` shows the team. If you need one, call \`propose_team\` and end your turn: the user reviews it, and a message tells you the outcome.
- \`dispatch\` gives a worker a task. It sees nothing of this conversation, so say all that it needs, and how it can tell that it is done. Give two workers different files.
- Dispatch to all who can work at once, then call \`wait\`. Only a result means that a task is done. If a worker is stuck, look with \`read_transcript\`, and tell the user when it needs them.
- \`report\` puts a milestone or the final result on the record. Merging is the user's to do.`,
};

export function briefingOf({ name, kind }: Role, description: string): Briefing {
  const contract = description.includes(CONTRACTS[kind]) ? '' : CONTRACTS[kind];
  return {
    kind,
    text: [`# Your role: ${name}`, description, contract].filter(Boolean).join('\n\n'),
    version: digestOf(`${kind}\n${description}`, 12),
  };
}

/** With its version, a transcript tells which role its conversation was last given. */
export function stamped({ text, version }: Pick<Briefing, 'text' | 'version'>): string {
  return `${text}\n\n${VERSION_MARKER}${version}`;
}

export function versionIn(text: string | undefined): string | undefined {
  return [...(text ?? '').matchAll(new RegExp(`${VERSION_MARKER}(\\w+)`, 'g'))].at(-1)?.[1];
}

export function changeOfRole(briefing: Briefing | undefined): string {
  if (!briefing)
    return stamped({
      text: 'The user has ended your role in the team. It no longer applies.',
      version: NO_ROLE,
    });
  const lead =
    'The user has changed your role. This replaces the earlier one, and there is nothing to do yet.';
  return `${lead}\n\n${stamped(briefing)}`;
}
