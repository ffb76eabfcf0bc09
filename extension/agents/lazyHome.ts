import type { AgentHome } from './agent';

/** Scans a home, and loads its code, only once `isUsed`. Until then it has no sessions and nothing to watch. */
export function lazyHome(isUsed: () => Promise<boolean>, load: () => Promise<AgentHome>): AgentHome {
  let loading: Promise<AgentHome> | undefined;
  const home = (): Promise<AgentHome> => (loading ??= load());
  const ifUsed = async (): Promise<AgentHome | undefined> =>
    loading || (await isUsed()) ? home() : undefined;
  return {
    scan: async () => (await ifUsed())?.scan() ?? { sessions: [], watch: [] },
    listChoices: async () => (await ifUsed())?.listChoices() ?? [],
    findConversation: async (sessionId) => (await home()).findConversation(sessionId),
    findInput: async (...given) => (await home()).findInput(...given),
  };
}
