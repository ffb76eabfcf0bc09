// How the plugins that run inside agents are built. `vite.config.ts` uses it.
import { readdirSync } from 'node:fs';
import type { EnvironmentOptions } from 'vite';

const FOLDER = 'extension/agents';

/** Each `extension/agents/<id>/<name>.plugin.ts` becomes one readable module, which imports no file. */
export function agentPlugins(): Record<string, EnvironmentOptions> {
  const sources = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' });
  return Object.fromEntries(
    sources.flatMap((source) => {
      const [, agent, name] = /^(\w+)[\\/](\w+)\.plugin\.ts$/.exec(source) ?? [];
      return agent ? [[`${agent}_${name}`, plugin(agent, name)]] : [];
    }),
  );
}

function plugin(agent: string, name: string): EnvironmentOptions {
  return {
    consumer: 'server',
    build: {
      target: 'node20',
      outDir: `dist/agent-plugins/${agent}`,
      emptyOutDir: false,
      rolldownOptions: {
        input: `${FOLDER}/${agent}/${name}.plugin.ts`,
        // Node's modules, and those that the agent provides.
        external: /^(node:|@)/,
        output: { format: 'es', entryFileNames: `${name}.mjs`, codeSplitting: false },
      },
    },
  };
}
