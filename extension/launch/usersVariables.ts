import type { AgentTerminal } from '../../shared/model';

export interface VariableSources {
  readonly env: NodeJS.ProcessEnv;
  readonly userHome: string;
  /** By terminal id, those of a command line that starts it with no shell in between. */
  readonly callerVariables?: ReadonlyMap<string, NodeJS.ProcessEnv>;
}

/** The variables that a terminal's agent would get without us. */
export class UsersVariables {
  #asking: Promise<NodeJS.ProcessEnv> | undefined;

  constructor(private readonly sources: VariableSources) {}

  async of({ id, startedWith }: AgentTerminal): Promise<NodeJS.ProcessEnv> {
    const given = this.sources.callerVariables?.get(id) ?? (await this.#ofShell());
    return { ...given, ...startedWith?.variables };
  }

  /** Asked each time, since an rc file may have changed. The launches of one restore share the answer. */
  #ofShell(): Promise<NodeJS.ProcessEnv> {
    const { env, userHome } = this.sources;
    return (this.#asking ??= import('../system/shells/variables')
      .then(async ({ variablesOfShell }) => ({ ...env, ...(await variablesOfShell(env, userHome)) }))
      .catch(() => env)
      .finally(() => (this.#asking = undefined)));
  }
}
