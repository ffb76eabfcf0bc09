import { terminalAgents } from '../../agents';
import { programOf } from './commands';
import { splitCommands } from './words';

/** A line with no quotes, comments, substitutions or input redirection. Any of those could hold a secret. */
const PLAIN_LINE = /^[\p{L}\p{M}\d _./\\:@=,+~&;|>()-]*$/u;
/** A pipe into anything but `tee`. Piped input may be a password. */
const PIPE = /\|(?! *tee )/;

const NAME = String.raw`[\p{L}\d_@][\p{L}\p{M}\d_@./:-]*`;
const FILE = String.raw`(?!-)[\p{L}\p{M}\d_./\\~-]+`;
const HOST = String.raw`(?:\w[\w.-]*@)?\w[\w.-]*`;

const startingWith = (...shapes: string[]): RegExp => new RegExp(`^(?:${shapes.join('|')})(?: |$)`, 'u');

/** Variables and wrappers that are allowed before the program. */
const PREFIX = startingWith(
  String.raw`(?:[A-Z]+_)?PORT=\d{1,5}`,
  '[A-Z]+_ENV=(?:dev|development|test|staging|prod|production|local)',
  'env|exec|nohup|sudo|time|bunx|npx(?: -y)?|(?:bundle|pnpm) exec|(?:uv|poetry|pipenv) run',
);

/** Known programs, with the arguments that they take: scripts, targets, services, hosts. It is slow to build, so not at the start. */
const knownStart = (): RegExp =>
  startingWith(
    `(?:npm|pnpm|yarn|bun)(?: (?:-[wCF]|--filter|--prefix|--cwd|workspace) ${NAME})?(?: run)? ${NAME}`,
    `(?:deno task|composer(?: run)?|turbo(?: run)?|nx(?: run| serve)?|just|task|mise run) ${NAME}`,
    String.raw`make(?: -j ?\d*| -[Cf] ${FILE}| [a-z][a-z_./:-]*\d?)*`,
    `(?:docker|podman)[ -]compose(?: (?:-f|--profile) ${FILE})* (?:up|logs|watch)(?: --build| -f| ${NAME})*`,
    `(?:docker|podman|kubectl) (?:logs|port-forward)(?: -[fn]| ${NAME})+`,
    '(?:vite|next|nuxt|astro|remix|gatsby|ng|expo|webpack|parcel|storybook|wrangler|netlify|vercel|hugo|jekyll|' +
      'mkdocs|rails|flask|fastapi|streamlit|jupyter|tsx|vitest|deno|go|cargo|dotnet|gradle|gradlew|mvn|mvnw|mix)' +
      String.raw`(?: (?:dev|develop|start|serve|server|s|run|watch|preview|lab|notebook|test|-x|bootRun|spring-boot:run|phx\.server))*`,
    `(?:uvicorn|gunicorn|hypercorn) ${NAME}`,
    String.raw`py(?:thon[\d.]*)? (?:manage\.py runserver|-m (?:uvicorn ${NAME}|flask run|[\w.]+))`,
    'php artisan serve|gemini',
    // Started by hand, these agents come back as start commands.
    ...terminalAgents.flatMap(({ executable, isInteractive }) => (isInteractive ? executable : [])),
    String.raw`ssh(?: -[46ACNTXYfqtv]+| -[pDLR] ?[\w.:-]+| -[iF] ${FILE}| -[Jl] ${HOST})* ${HOST}`,
    String.raw`tail(?: -\d*[fF]| -n ?\d+)+(?: ${FILE})+`,
    `(?:cd|source|\\.|tee(?: -a)?) ${FILE}|git pull|nvm use`,
  );

const PROGRAM = /^(?:[A-Za-z]:\\)?[\p{L}\p{M}\d_./\\~+-]+(?: |$)/u;
/** A single dash may have only one letter, since more could be a value: `mysql -psecret`. */
const SWITCH = /^(?:--|-[A-Za-z]|--[a-z]+(?:-[a-z]+)*)$/;
const PATH_CHARACTERS = new RegExp(String.raw`^(?:[A-Za-z]:\\)?${FILE}$`, 'u');
/** What marks a word as a path. A slash is not enough: `sqlplus user/password`. */
const PATH_SIGN =
  /^(?:\.\.?$|(?:\.\.?|~|[A-Za-z]:)[\\/])|\.(?:[cm]?[jt]sx?|py|rb|php|go|sh|ps1|jar|json|ya?ml|toml|conf|ini|log|html|css|md|txt)$/;
/** An absolute path. A leading slash is not enough, since a Base64 key can start with one. */
const FULL_PATH = /^\/(?:[a-z]+|Users|Volumes)(?:\/|$)/;
const ADDRESS = /^(?:\d{1,5}|(?:localhost|\d{1,3}(?:\.\d{1,3}){3})(?::\d{1,5})?)$/;
const TAKES_ADDRESS = /^--(?:(?:[a-z]+-)?port|host|bind|listen|inspect)$/;
const TAKES_PATH = /^--(?:config|dir|directory|file|root|watch)$/;

/**
 * Classifies a line that has no room for a secret: `known` if we know all its programs, `plain` if an
 * unknown one gets only paths, numbers and switches. Returns undefined for any other line.
 */
export function harmlessShapeOf(line: string): 'known' | 'plain' | undefined {
  if (!PLAIN_LINE.test(line) || PIPE.test(line)) return undefined;
  const shapes = splitCommands(line).map((words) => shapeOf(words.map(({ text }) => text)));
  if (shapes.includes(undefined)) return undefined;
  return shapes.includes('plain') ? 'plain' : 'known';
}

function shapeOf(words: readonly string[]): 'known' | 'plain' | undefined {
  let text = words.join(' ');
  while (PREFIX.test(text)) text = text.replace(PREFIX, '');
  const program = PROGRAM.exec(text)?.[0].trim();
  if (program === undefined) return undefined;
  const named = programOf(program) + text.slice(program.length);
  const known = knownStart().test(named);
  const rest = known ? named.replace(knownStart(), '') : text.slice(program.length);
  // `-p` is a port for a known program or a project's script, but a password for a database client.
  const hasPortSwitch = known || program.startsWith('.');
  const args = rest.split(' ').flatMap((word) => (word.startsWith('--') ? word.split('=') : word || []));
  const fits = args.every((arg, index) => {
    const before = args[index - 1] ?? '';
    return SWITCH.test(arg) || isHarmlessValue(arg, hasPortSwitch && before === '-p' ? '--port' : before);
  });
  if (!fits || /=-|=[^ ]*=/.test(rest)) return undefined;
  return known ? 'known' : 'plain';
}

/** After an unknown switch, a number may be a PIN, and a word that starts with a slash may be a key. */
function isHarmlessValue(value: string, before: string): boolean {
  const standsAlone = before === '--' || !before.startsWith('-');
  if (/^\d{1,2}$/.test(value)) return true;
  if (ADDRESS.test(value)) return standsAlone || TAKES_ADDRESS.test(before);
  if (!PATH_CHARACTERS.test(value)) return false;
  return PATH_SIGN.test(value) || TAKES_PATH.test(before) || (standsAlone && FULL_PATH.test(value));
}
