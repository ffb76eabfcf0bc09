import * as l10n from '@vscode/l10n';
import { type ReactNode, useEffect, useRef } from 'react';
import { MAX_SEARCH_LENGTH } from '../../shared/inputLimits';
import type { Intent } from '../../shared/protocol';
import type { SearchResults as Results, SessionFilter } from '../../shared/sessions';
import { send } from '../bridge';
import { remember, usePage } from '../store';
import { LinkButton } from '../ui/plainButtons';
import { Icon } from '../ui/Icon';
import { VirtualList } from '../ui/VirtualList';
import { useFilter } from './Filters';
import { Problems } from './Problems';
import { StoredRow } from './StoredRow';

const TYPING_PAUSE_MS = 120;

export function SearchBox(): ReactNode {
  const request = useRequest();
  const isWanted = usePage((page) => page.isSearchWanted);
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (!isWanted) return;
    input.current?.focus();
    input.current?.select();
    usePage.setState({ isSearchWanted: false });
  }, [isWanted]);
  const label = l10n.t('Search text, files, commands');
  return (
    <input
      ref={input}
      type="search"
      aria-label={label}
      placeholder={label}
      title={l10n.t(
        'Finds all the words, in titles, messages, branches, edited files and commands. Put a phrase in quotes.',
      )}
      spellCheck={false}
      value={request.text}
      onFocus={() => send({ type: 'prepareSearch' })}
      onChange={({ target }) => remember({ searchText: target.value })}
      onKeyDown={({ key }) => {
        if (key === 'Enter' && request.text.trim() !== '') ask(request);
        if (key === 'ArrowDown') document.querySelector<HTMLElement>('.sessions [data-stop]')?.focus();
      }}
    />
  );
}

interface Request extends Omit<Extract<Intent, { type: 'search' }>, 'id'> {
  readonly filter: SessionFilter;
}

function useRequest(): Request {
  const text = usePage((page) => page.searchText);
  const file = usePage((page) => page.filters.file);
  return { type: 'search', text, file, filter: useFilter() };
}

/** The request that was sent last. */
let last = { count: 0, asked: '' };

function ask(request: Request): void {
  last = { count: last.count + 1, asked: JSON.stringify(request) };
  const isTooLong = request.text.length > MAX_SEARCH_LENGTH;
  send(isTooLong ? { type: 'search', text: '' } : { ...request, id: String(last.count) });
}

export function SearchResults(): ReactNode {
  const request = useRequest();
  const asked = JSON.stringify(request);
  const search = usePage((page) => page.search);
  useEffect(() => {
    const timer = setTimeout(() => {
      if (last.asked !== asked) ask(JSON.parse(asked) as Request);
    }, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [asked]);
  useEffect(() => () => ask({ type: 'search', text: '', filter: {} }), []);

  if (request.text.length > MAX_SEARCH_LENGTH) {
    return (
      <p className="placeholder" role="alert">
        {l10n.t('The text to search for can have at most {0} characters.', MAX_SEARCH_LENGTH)}
      </p>
    );
  }
  // The hits of what was asked before stay in sight until there are new ones.
  const { hits = [], hitsOf } = search ?? {};
  const current = last.asked === asked && search?.id === String(last.count) ? search : undefined;
  const { state = 'running', progress, problems = [] } = current ?? {};
  const count = current?.id === hitsOf ? hits.length : 0;
  return (
    <>
      <p className="search-state" role="status">
        {state === 'running' && <Icon name="loading" spin />}
        <span>{progress ? progressInWords(progress) : stateInWords(state, count, request)}</span>
        {current?.state === 'running' && (
          <LinkButton onClick={() => send({ type: 'cancelSearch' })}>{l10n.t('Cancel')}</LinkButton>
        )}
      </p>
      <Problems problems={problems} />
      <VirtualList
        key={hitsOf}
        label={l10n.t('Search results')}
        items={hits}
        keyOf={({ session }) => session.id}
      >
        {(hit) => <StoredRow row={hit.session} hit={hit} />}
      </VirtualList>
    </>
  );
}

function progressInWords({ done, total }: NonNullable<Results['progress']>): string {
  return l10n.t('Reading for the first time… {0}%', Math.floor((100 * done) / total));
}

function nothingInWords({ text, file, filter }: Request): string {
  const isFiltered = Object.values(filter).some(Boolean);
  if (text.trim() === '' && !isFiltered) return l10n.t('No conversation has edited that file.');
  return isFiltered || file
    ? l10n.t('Nothing was found with these filters.')
    : l10n.t('No conversation has all of those words.');
}

function stateInWords(state: Results['state'], count: number, request: Request): string {
  switch (state) {
    case 'running':
      return count === 0 ? l10n.t('Searching…') : l10n.t('Searching… {0} so far', count);
    case 'cancelled':
      return l10n.t('Cancelled, with {0} found', count);
    case 'full':
      return l10n.t('The first {0} conversations. Type more to narrow them down.', count);
    case 'done':
      if (count === 0) return nothingInWords(request);
      return count === 1 ? l10n.t('1 conversation') : l10n.t('{0} conversations', count);
  }
}
