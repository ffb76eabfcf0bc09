// What a host says of its agents, as it travels.
const menu = { target: { terminal: 't1' }, conditions: { canReply: true } };
const agent = { id: 'claude' };

export const rowOnHost = (fields: object = {}) => ({
  ...{
    id: 's1',
    agent,
    menu,
    title: 'api',
    status: 'idle',
    inferred: false,
    since: 1,
    updatedAt: 1,
    subagents: [],
  },
  ...fields,
});

export const needOnHost = (fields: object = {}) => ({
  ...{ id: 's1', agent, menu, name: 'api', since: 1, uncertain: false },
  prompts: [{ request: 'r1', ask: { kind: 'action', title: 'Bash', body: 'make clean' } }],
  ...fields,
});

export const agentsOnHost = (fields: object = {}) => ({
  ...{ sessions: [], needs: [], marks: [], alerts: [], problems: [], isFocused: false },
  ...fields,
});
