// A tool server without tools. opencode puts a server's instructions into the system prompt, which gives it a role
// with no setting or variable that a command of its own could inherit.
import { createInterface } from 'node:readline';
import { settingsBeside } from '../reporting/reporter';

interface Request {
  readonly id?: string | number;
  readonly method?: string;
  readonly params?: { readonly protocolVersion?: string };
}

const { briefing } = settingsBeside(import.meta.url);

function resultOf({ method, params }: Request): object {
  if (method !== 'initialize') return method === 'tools/list' ? { tools: [] } : {};
  return {
    protocolVersion: params?.protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'role', version: '1' },
    instructions: briefing,
  };
}

createInterface(process.stdin).on('line', (line) => {
  const request = JSON.parse(line) as Request;
  if (request.id !== undefined)
    process.stdout.write(
      `${JSON.stringify({ jsonrpc: '2.0', id: request.id, result: resultOf(request) })}\n`,
    );
});
