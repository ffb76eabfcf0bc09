import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { agentCommandIn, carriesSecret, classifyCommand } from '../../../extension/startCommands/rules';
import { CommandLine, MAX_COMMAND_LENGTH } from '../../../shared/model';

describe('classifyCommand', () => {
  describe.each(
    Object.entries({
      remember: [
        'npm run dev',
        'cd web && npm run dev',
        'npm install; npm start',
        '(cd web && yarn dev) 2>&1 | tee log',
        'PORT=3000 node server.js',
        'ssh -p 2222 me@box',
        'ssh box claude',
        'tail -f log | grep claude',
        'Get-Content log -Wait',
        'sleep 1000',
        'watch ls',
        'while true; do ls; sleep 5; done',
        'bash serve.sh',
        'python3 -m http.server',
        'gemini',
        'opencode',
        'claude-monitor',
        'constructor',
      ],
      trivial: [
        '',
        '# a comment',
        'ls -la > files.txt 2>&1',
        'cd claude',
        'cat log | less',
        'tail -n 5 log',
        'git commit -m "fix; claude && more"',
        'sudo -u root vim /etc/hosts',
        'npm install -g @openai/codex',
        'yarn',
        'python -m pip install flask',
        'bash -l',
        'pwsh.exe -NoLogo',
        'command -v claude',
        'PORT=3000',
        '$env:PORT = 3000',
        'npm run dev\nnpm test',
        'npm run \u001b[Adev',
      ],
      agent: [
        'claude',
        'codex resume --last',
        'cd api && claude',
        'cd api; and claude',
        'cat task | claude -p',
        '~/.local/bin/claude',
        '\\claude',
        'A=1 env -u B C=2 command claude',
        'exec codex',
        'npx -y @openai/codex@latest',
        'npx @anthropic-ai/claude-code',
        '& "C:\\Program Files\\nodejs\\Claude.CMD" -c',
        'cd "C:\\my api\\"; .\\codex.exe',
        'claude "one\ntwo"',
      ],
      private: [' npm run dev', ' claude', 'API_KEY=abc npm start', 'API_KEY=abc claude'],
    }),
  )('%s', (kind, lines) => {
    it.each(lines)('%j', (line) => expect(classifyCommand(line)).toBe(kind));
  });

  it('remembers up to the limit on length', () => {
    expect(classifyCommand('x'.repeat(MAX_COMMAND_LENGTH))).toBe('remember');
    expect(classifyCommand('x'.repeat(MAX_COMMAND_LENGTH + 1))).toBe('trivial');
  });

  it('remembers only what can be stored, however broken the syntax', () => {
    const unit = fc.constantFrom(...'a1 \t\n\r\u2028\'"`\\$(){}<>&|;#=~', '$env:A=', 'env ');
    fc.assert(
      fc.property(fc.string({ unit, maxLength: 30 }), (line) => {
        expect(classifyCommand(line) !== 'remember' || CommandLine.safeParse(line).success).toBe(true);
      }),
      { numRuns: 2000 },
    );
  });
});

describe('carriesSecret', () => {
  it.each([
    'API_KEY=abc npm start',
    'STRIPE_KEY=abc npm start',
    "PGPASSWORD='$ecret' psql",
    'export GITHUB_TOKEN=abc; make',
    'set -gx TOKEN abc; make',
    '$env:TOKEN="abc"; make',
    '$env:TOKEN = "abc"; make',
    'docker run -e DB_PASS=abc db',
    'ssh box "sh -c \'serve --token abc\'"',
    'serve --password abc',
    'serve --token=abc',
    'serve --api-key abc',
    'Connect-Box -AccessToken abc',
    'java -Ddb.password=abc App',
    'mysql -u root -pabc',
    'docker exec db mysql -pabc',
    'redis-cli -a abc monitor',
    'sshpass -p abc ssh box',
    'curl -su me:abc localhost',
    'curl --user=me:abc localhost',
    'psql postgres://me:' + 'abc@localhost/db',
    'curl "localhost/?page=1&access_token=abc"',
    'curl -H "Authorization: Bearer abc" localhost',
    'curl -H "X-Api-Key:abc" localhost',
    `curl -d '{"password": "abc"}' localhost`,
    ...['sk-' + 'ant-', 'gh' + 'p_', 'xox' + 'b-', 'ey' + 'J'].map(
      (start) => `serve ${start}${'a1'.repeat(18)}`,
    ),
    'serve AK' + 'IA' + 'A1'.repeat(8),
  ])('finds one in %s', (line) => expect(carriesSecret(line)).toBe(true));

  it.each([
    'PORT=3000 npm start',
    'TOKEN=$TOKEN npm start',
    'TOKEN="${TOKEN}" npm start',
    'TOKEN=$(pass show api) npm start',
    'TOKEN= npm start',
    'set -x TOKEN (cat file); make',
    '$env:TOKEN = $saved; make',
    'SSH_KEY=~/.ssh/id USE_TOKEN=always TOKENIZERS_PARALLELISM=false make',
    'ssh -p 2222 box',
    'ssh -i ~/.ssh/key box',
    "ssh box 'TOKEN=$TOKEN serve'",
    'sshpass -f file ssh -p 2222 box',
    'serve --max-tokens 100',
    'serve --token-file f',
    'serve --token "$TOKEN"',
    'serve --password --verbose',
    'psql --no-password shop',
    'mysql -p shop',
    'mysql -P3306 -p"$PASSWORD"',
    'docker run -u 1000:1000 -p 80:80 web',
    'curl -u "me:$PASSWORD" localhost',
    'curl -H "Authorization: Bearer $TOKEN" localhost',
    'curl http://localhost:3000/@me',
    'psql postgres://me:$PASSWORD@localhost/db',
    'npm run task-with-a-very-long-name-indeed',
  ])('finds none in %s', (line) => expect(carriesSecret(line)).toBe(false));
});

describe('agentCommandIn', () => {
  it.each([
    ['claude', []],
    [`claude -n 'a $b' "c \\"d\\"" e\\ f ''`, ['-n', 'a $b', 'c "d"', 'e f', '']],
    ['claude "why? *" HEAD~1 "~"', ['why? *', 'HEAD~1', '~']],
    ['cd $DIR && claude -c 2>log; ls * # done', ['-c']],
    ['claude --add-dir C:\\src\\_api', ['--add-dir', 'C:\\src\\_api']],
    ['claude $FLAGS', undefined],
    ['claude "$(cat task)"', undefined],
    ['claude `cat task`', undefined],
    ['claude (cat task)', undefined],
    ['claude --add-dir ~/api', undefined],
    ['claude *.md', undefined],
    ['claude {a,b}', undefined],
    ["claude 'it''s'", undefined],
    ['claude "unclosed', undefined],
  ])('reads the arguments of %s', (line, args) => {
    expect(agentCommandIn(line)).toEqual({ agent: 'claude', args, home: undefined });
  });

  it.each([
    ['CODEX_HOME=/work codex', '/work'],
    ['env CODEX_HOME="/my work" codex', '/my work'],
    ['CODEX_HOME=~/work codex', '~/work'],
    ['export CODEX_HOME=/a; CODEX_HOME=/b codex', '/b'],
    ['export CODEX_HOME=/a && codex', '/a'],
    ['set -x CODEX_HOME /a; codex', '/a'],
    ['$env:CODEX_HOME = "C:\\work"; codex', 'C:\\work'],
    ['CODEX_HOME=$PWD/a codex', undefined],
    ['CODEX_HOME=/a ls; codex', undefined],
    ['codex; export CODEX_HOME=/a', undefined],
    ['CLAUDE_CONFIG_DIR=/a codex', undefined],
  ])('reads the home of %s', (line, home) => {
    expect(agentCommandIn(line)).toEqual({ agent: 'codex', args: [], home });
  });

  it('finds no agent where one is only named', () => {
    expect(agentCommandIn('echo claude "; codex"')).toBeUndefined();
  });
});
