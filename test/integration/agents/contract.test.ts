// What every agent that we start must do, as far as its capabilities go. Each is its real CLI on a stand-in model.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { terminalAgents } from '../../../extension/agents';
import { furtherAgents } from '../../support/agents';
import { driven } from '../../support/driven';
import { until } from '../../support/until';

vi.setConfig({ testTimeout: 300_000 });

/** Its `/new` asks which checkout to use. */
const NEW_COMMANDS = { codex: '/clear' };
const ODD_TEXT = `two: "it's" $(touch pwned) \`x\` tài liệu\nin two lines`;

describe.each(terminalAgents)('$label', ({ id: agent, prompts }) => {
  test('it is launched, talks, and after a crash is back in the same conversation with the same model', async () => {
    const { shop, model, json, row, start, talk, hasStatus, attach, crash } = await driven(agent);

    // Launch.
    const { modelPrefix = '' } = furtherAgents.find(({ id }) => id === agent) ?? {};
    await start('one', '--model', `${modelPrefix}other`);
    expect(await json('wait', 'api')).toEqual({ status: 'idle', lastReply: 'echo: one' });
    const { sessionId } = await row();
    expect(await json('sessions')).toEqual([expect.objectContaining({ agent, id: sessionId, cwd: shop })]);

    // A reply arrives as it was written, and leaves a draft alone.
    const terminal = attach();
    await terminal.shows('echo: one');
    terminal.type('half a draft');
    await terminal.shows('half a draft');
    expect(await json('send', 'api', ODD_TEXT)).toEqual({ state: 'delivered' });
    expect(await json('wait', 'api')).toMatchObject({ status: 'idle' });
    expect(model.historyOf('two:')).toEqual(['one', expect.stringContaining(ODD_TEXT)]);
    await terminal.shows('half a draft');

    // Status.
    expect(await talk('fail')).toMatchObject({ status: 'error' });
    await json('send', 'api', 'three\nhold');
    await model.received('three');
    await hasStatus('working');

    // A crash in mid-turn.
    await crash();
    expect(await json('sessions')).toEqual([]);
    expect(await json('open', 'shop')).toMatchObject([{ state: 'started', sessionId }]);
    await hasStatus('interrupted');
    expect(await talk('four')).toMatchObject({ status: 'idle', lastReply: expect.stringContaining('four') });
    const { prompts: history, body } = await model.received('four');
    expect(history.slice(0, 2)).toEqual(['one', expect.stringContaining(ODD_TEXT)]);
    expect(body).toMatchObject({ model: 'other' });

    // History.
    const { messages, tokens } = await json('show', sessionId);
    expect(messages.slice(0, 3)).toEqual([
      { role: 'user', text: 'one' },
      { role: 'assistant', text: 'echo: one' },
      { role: 'user', text: ODD_TEXT },
    ]);
    expect(tokens).toEqual({ input: 3000, output: 60 });
    expect(await json('search', 'tài liệu')).toMatchObject([{ agent, id: sessionId }]);

    // The user begins another conversation in it, and that is the one to come back.
    const again = attach();
    await again.shows('four');
    again.type(NEW_COMMANDS[agent] ?? '/new');
    await again.shows(NEW_COMMANDS[agent] ?? '/new');
    again.type('\r');
    await until('another conversation', async () => (await row()).sessionId !== sessionId);
    await again.submit('five');
    await again.shows('echo: five');
    await hasStatus('idle');
    await crash();
    await json('open', 'shop');
    await talk('six');
    expect(model.historyOf('six')).toEqual(['five', expect.stringContaining('six')]);
    expect(existsSync(path.join(shop, 'pwned'))).toBe(false);
  });

  if (!prompts) return;
  test('what it asks is shown, and is answered here or in its terminal', async () => {
    const { shop, json, run, start, hasStatus, attach } = await driven(agent);

    await start('run touch made');
    expect(await json('wait', 'api')).toMatchObject({ status: 'waiting' });
    const need = await until('what it asks', async () =>
      (await json('needs')).find(({ ask }) => ask.kind === 'action'),
    );
    expect(need).toMatchObject({ agent, ask: { body: expect.stringContaining('touch made') } });
    expect(existsSync(path.join(shop, 'made'))).toBe(false);

    const terminal = attach();
    await terminal.shows('touch made');
    if (need.id === null) terminal.type('\r');
    else expect(await json('answer', need.id, 'allow')).toEqual({ answered: true });
    await hasStatus('idle');
    expect(existsSync(path.join(shop, 'made'))).toBe(true);
    expect(await run('answer', need.id ?? 'none', 'allow')).toMatchObject({ code: 1 });
  });
});
