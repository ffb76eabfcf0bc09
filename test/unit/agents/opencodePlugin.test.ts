import { describe, expect, test, vi } from 'vitest';
import type { Api } from '../../../extension/agents/opencode/tui/api';
import { Models } from '../../../extension/agents/opencode/tui/models';
import { complete } from '../../../extension/agents/opencode/tui/older';
import type { Picks } from '../../../extension/agents/opencode/tui/picks';
import { Screen } from '../../../extension/agents/opencode/tui/screen';
import { Servers } from '../../../extension/agents/opencode/tui/servers';
import type { PluginSettings } from '../../../extension/agents/reporting/protocol';

const asApi = (parts: object) => parts as Api;
const modelOf = (name: string) => ({ providerID: name.split('/')[0]!, modelID: name.split('/')[1]! });
const prompt = (model: string, agent = 'build') => ({ role: 'user', agent, model: modelOf(model) });

describe("a message's model", () => {
  /** A terminal that has a/m and b/m, and has just opened a conversation. */
  function opened(stored: object[], shown: string, flag?: string) {
    const loaded = stored.slice(-100);
    let screen: Picks = {
      agent: 'build',
      agents: ['build', 'plan'],
      model: modelOf(shown),
      isAuto: false,
      recent: [modelOf(shown)],
    };
    const change = (changes: Partial<Picks>) => void (screen = { ...screen, ...changes });
    const api = asApi({
      state: {
        provider: ['a', 'b'].map((id) => ({ id, models: { m: {} } })),
        session: { messages: () => loaded },
      },
      client: {
        session: {
          messages: async ({ limit = Infinity }) => ({
            data: stored.slice(-limit).map((info) => ({ info })),
          }),
        },
      },
    });
    const models = new Models(
      api,
      { read: () => screen, set: (agent, model) => change({ agent, model }) },
      { model: flag ? modelOf(flag) : undefined },
    );
    models.look('s');
    async function send() {
      models.look('s');
      const { agent, model } = await models.forMessage(await models.lastPrompt('s'));
      return `${agent} ${model?.providerID}/${model?.modelID}`;
    }
    return { send, change };
  }

  test.each(['gone/m', 'b/gone'])(
    "is not another provider's in place of %s, until the user picks it",
    async (own) => {
      const { send, change } = opened([prompt(own)], 'a/m');
      await expect(send()).rejects.toThrow(`${own} is not available`);
      change({ agent: 'plan' });
      await expect(send()).rejects.toThrow(`${own} is not available`);
      change({ recent: [modelOf('a/m')] });
      expect(await send()).toBe('plan a/m');
    },
  );

  test("may be the same provider's default", async () => {
    expect(await opened([prompt('a/gone')], 'a/m').send()).toBe('build a/m');
  });

  test('is the one that the user has switched to', async () => {
    const { send, change } = opened([prompt('b/m')], 'b/m');
    change({ model: modelOf('a/m') });
    expect(await send()).toBe('build a/m');
  });

  test('is not the default in place of a flag', async () => {
    await expect(opened([], 'a/m', 'gone/m').send()).rejects.toThrow('gone/m is not available');
  });

  test('does not take back a switch that was made in another opencode', async () => {
    const stored = [prompt('a/m')];
    const { send } = opened(stored, 'a/m');
    stored.push(prompt('b/m'));
    await expect(send()).rejects.toThrow('b/m is not selected');
  });

  test('comes back with its agent after a turn that is longer than the screen loads', async () => {
    const steps = Array.from({ length: 100 }, () => ({ role: 'assistant' }));
    expect(await opened([prompt('b/m', 'plan'), ...steps], 'a/m').send()).toBe('plan b/m');
  });

  test('goes nowhere when its agent is gone', async () => {
    await expect(opened([prompt('a/m', 'reader')], 'a/m').send()).rejects.toThrow('reader is not available');
  });
});

test.each([
  ['workspace_threads_list', [], [], true],
  ['bash', [], [], false],
  ['threads_post', ['threads'], [], false],
  ['workspace_threads_post', ['workspace'], [], false],
  ['workspace_threads_x_post', ['workspace_threads.x'], [], false],
  ['workspace_threads_wipe', [], ['workspace_threads_wipe'], false],
  ['workspace_threads_list', [], undefined, false],
])(
  "whether %s is ours, beside the user's servers %j and tools %j",
  async (permission, theirs, tools, expected) => {
    const running = Object.fromEntries(theirs.map((name) => [name, {}]));
    const mcp = {
      add: async ({ name }: { name: string }) => (running[name] = {}),
      status: async () => ({ data: running }),
    };
    const api = asApi({ event: { on() {} }, client: { mcp, tool: { ids: async () => ({ data: tools }) } } });
    const settings = {
      extrasFolder: '',
      servers: [{ name: 'threads', args: [] }],
    } as unknown as PluginSettings;
    const servers = new Servers(api, settings);
    await servers.addTo('/shop');
    expect(await servers.owns(permission, '/shop')).toBe(expected);
  },
);

test('an older version shows no conversation at its start page, and then the one that it opens', async () => {
  const session = { id: 'ses_1' };
  const route = { current: { name: 'home', params: { sessionID: 'ses_1' } } };
  const api = asApi({
    ...{ route, event: { on() {} } },
    state: { session: { messages: () => [prompt('a/m')] } },
    client: { session: { get: async () => ({ data: session }) } },
  });
  complete(api);
  const screen = new Screen(api, []);
  expect(screen.look()).toBeUndefined();
  route.current.name = 'session';
  await vi.waitFor(() => expect(screen.look()).toEqual({ id: 'ses_1', session }));
});
