import { quietly } from '../../reporting/mailbox';
import { parseArguments } from '../arguments';
import type { Api, Model } from './api';

/** What the user has on screen for the next prompt. */
export interface Picks {
  readonly agent?: string;
  readonly model?: Model;
  readonly variant?: string;
  /** It approves every request by itself. */
  readonly isAuto: boolean;
}

/** Undefined where they cannot be read. */
export type ReadPicks = () => Picks | undefined;

interface Local {
  readonly agent: { current(): { readonly name: string } | undefined };
  readonly model: { current(): Model | undefined; readonly variant: { current(): string | undefined } };
  readonly permission?: { readonly mode: string };
}

interface Solid {
  getOwner(): { readonly context: Readonly<Record<symbol, Partial<Local> | undefined>> };
}

/** The name under which opencode lends plugins its own copy. */
const SOLID = 'opentui:runtime-module:solid-js';

/** Plugins are not told them. They are in one of the contexts that every part of its screen can reach. */
export async function findPicks(api: Api): Promise<ReadPicks> {
  const solid = (await import(/* @vite-ignore */ SOLID).catch(() => undefined)) as Solid | undefined;
  let local: Local | undefined;
  const app = (): null => {
    local = quietly(() => {
      const context = solid?.getOwner().context ?? {};
      const values = Object.getOwnPropertySymbols(context).map((key) => context[key]);
      return values.find((value): value is Local => !!value?.agent?.current && !!value.model?.variant);
    });
    return null;
  };
  quietly(() => api.slots.register({ slots: { app } }));
  return () => quietly(() => local && picksIn(local));
}

function picksIn({ agent, model, permission }: Local): Picks {
  const current = model.current();
  return {
    agent: agent.current()?.name,
    model: current && { providerID: current.providerID, modelID: current.modelID },
    variant: model.variant.current(),
    isAuto: permission?.mode === 'auto',
  };
}

/** For a first prompt where the screen cannot be read. Without them it would take its defaults. */
export function picksInFlags(args: readonly string[]): Picks {
  const { flags, fullAccess } = parseArguments(args);
  const valueOf = (start: string): string | undefined =>
    flags
      .findLast((word): word is string => typeof word === 'string' && word.startsWith(start))
      ?.slice(start.length);
  const [, providerID, modelID] = /^([^/]+)\/(.+)/.exec(valueOf('--model=') ?? '') ?? [];
  const model = providerID && modelID ? { providerID, modelID } : undefined;
  return { agent: valueOf('--agent='), model, isAuto: fullAccess };
}
