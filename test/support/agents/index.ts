import { copilot } from './copilot';
import { opencode } from './opencode';
import { pi } from './pi';
import type { RiggedAgent } from './rigged';

/** Beside Claude and Codex, which every machine has. */
export const furtherAgents: readonly RiggedAgent[] = [opencode, pi, copilot];
