import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { agentCommandIn, classifyCommand } from '../../../extension/terminals/startCommands/rules';
import { CommandLine, MAX_COMMAND_LENGTH } from '../../../shared/model';

describe('classifyCommand', () => {
  describe.each(
    Object.entries({
      known: [
        'npm run dev',
        'npm run dev:api -- --port 3001',
        'pnpm --filter @shop/web dev',
        'cd web && npm run dev',
        'cd thư-mục && npm start',
        'npm install; npm start',
        '(cd web && yarn dev) 2>&1 | tee log',
        'NODE_ENV=production npm start',
        'make',
        'make -j8 watch',
        'docker compose -f dev.yml up --build web db',
        'kubectl port-forward svc/web 8080:80',
        'npx vite --host 0.0.0.0',
        'next dev -p 3001',
        'bundle exec rails s',
        'cargo watch -x run',
        'source .venv/bin/activate && uvicorn app.main:app --reload',
        'python manage.py runserver 0.0.0.0:8000',
        'python3 -m http.server 8000',
        'ssh -p 2222 me@box',
        'ssh -N -L 8080:localhost:80 -i ~/.ssh/key box',
        'tail -f log/development.log',
        'npm.cmd run dev',
        'gemini',
        'opencode',
      ],
      plain: [
        'PORT=3000 node server.js',
        'sleep 1000',
        'bash serve.sh',
        'tsc --watch',
        './serve -p 8080 --workers 4',
        'serve --config=etc/dev /srv/site',
        '.\\serve.exe C:\\site',
        'claude-monitor',
        'constructor',
      ],
      other: [
        'sqlplus u/pw',
        'sqlplus u/pw@db.log',
        'ldapsearch -w pw',
        'ldapsearch -w 1234',
        'mysql -ppw',
        'mysql -p1234',
        'mongosh -p 1234',
        'redis-cli -a 123456',
        'redis-cli -a 1234',
        'unlock 123456',
        'serve --pin=1234',
        'serve --token /aB3xQ',
        'serve --token=--abc',
        'xfreerdp /p:pw',
        'DB_PW=x cmd1',
        'DB_PW=x npm run dev',
        'PIN=1234 make',
        'export DB_PW=x; make',
        '$env:DB_PW = 1; make',
        'env -S pw make',
        'make PW=x',
        'make login s3cr3tT0ken',
        'aws-login /K7MDENGbPxRfiCY',
        'npm run dev -- --token pw',
        'npm run login pw',
        'npm run dev # pw',
        'serve <<< pw',
        'echo 1234 | serve',
        'sudo -p pw make',
        'sshpass -p 1234 ssh box',
        'ssh me:pw@box',
        'ssh box claude',
        'psql postgres://me:' + 'pw@localhost/db',
        'docker compose run -e PW=x web',
        'gemini -p "a prompt"',
        'tail -f log | grep claude',
        'Get-Content log -Wait',
        'while true; do ls; sleep 5; done',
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
        'API_KEY=abc claude',
      ],
      private: [' npm run dev', ' claude'],
    }),
  )('%s', (kind, lines) => {
    it.each(lines)('%j', (line) => expect(classifyCommand(line)).toBe(kind));
  });

  it('remembers up to the limit on length', () => {
    expect(classifyCommand('x'.repeat(MAX_COMMAND_LENGTH))).toBe('plain');
    expect(classifyCommand('x'.repeat(MAX_COMMAND_LENGTH + 1))).toBe('trivial');
  });

  it('remembers only what can be stored, however broken the syntax', () => {
    const unit = fc.constantFrom(...'a1 \t\n\r\u2028\'"`\\$(){}<>&|;#=~', '$env:A=', 'env ');
    fc.assert(
      fc.property(fc.string({ unit, maxLength: 30 }), (line) => {
        expect(
          !['known', 'plain'].includes(classifyCommand(line)) || CommandLine.safeParse(line).success,
        ).toBe(true);
      }),
      { numRuns: 2000 },
    );
  });

  it('takes no line for harmless that gives a word to an option or a variable', () => {
    const program = fc.constantFrom(
      'tool',
      'npm run dev',
      'make',
      'ssh box',
      'vite',
      'docker compose up',
      'tail -f log',
    );
    const form = fc.constantFrom(
      '% -w §',
      '% -w§',
      '% --auth §',
      '% --auth=§',
      'PW=§ %',
      '% # §',
      'echo § | %',
    );
    fc.assert(
      fc.property(program, form, fc.stringMatching(/^\w[\w+/=@:-]{5,20}$/), (command, shape, word) => {
        expect(classifyCommand(shape.replace('%', command).replace('§', word))).toBe('other');
      }),
      { numRuns: 1000, seed: 1 },
    );
  });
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
