import { anyOf } from './arguments';

// For an agent that takes any provider's models, and their variables by the names that the providers use.

const PLAIN = anyOf(`
  ANTHROPIC_(BASE_URL|FEDERATION_RULE_ID|IDENTITY_TOKEN_FILE|ORGANIZATION_ID|SERVICE_ACCOUNT_ID|WORKSPACE_ID)
  AWS_(CONFIG_FILE|DEFAULT_REGION|PROFILE|REGION|SHARED_CREDENTIALS_FILE) CLOUDFLARE_(ACCOUNT|GATEWAY)_ID
  AZURE_(OPENAI_)?(API_VERSION|BASE_URL|DEPLOYMENT_NAME_MAP|RESOURCE_NAME) OPENAI_BASE_URL
  GOOGLE_(APPLICATION_CREDENTIALS|CLOUD_LOCATION|CLOUD_PROJECT) VERTEX_LOCATION`);
const KEYS = anyOf(`
  (AI_GATEWAY|ANTHROPIC|AZURE|BASETEN|CEREBRAS|DEEPSEEK|FIREWORKS|GEMINI|GOOGLE_GENERATIVE_AI|GROQ)(_\\w+)?_API_KEY
  (KIMI|MINIMAX|MISTRAL|MOONSHOT|NVIDIA|OPENAI|OPENCODE|OPENROUTER|QWEN|TOGETHER|XAI|XIAOMI|ZAI)(_\\w+)?_API_KEY
  ANTHROPIC_(AUTH|OAUTH)_TOKEN AWS_BEARER_TOKEN_BEDROCK COPILOT_GITHUB_TOKEN`);

/** `own` matches the agent's own variables that can be stored. */
export function providerVariablesIn(
  environment: Readonly<Record<string, string>>,
  own: RegExp,
): { plain: string[]; keys: string[] } {
  const names = Object.keys(environment);
  return {
    plain: names.filter((name) => PLAIN.test(name) || own.test(name)),
    keys: names.filter((name) => KEYS.test(name)),
  };
}
