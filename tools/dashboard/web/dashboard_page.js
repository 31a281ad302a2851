// The dashboard: follows the address after its '#', and asks the server once a second.
'use strict';

const runList = new RunListView();
let lastShown = '';

/** @param {string} path */
async function fetchText(path) {
  const response = await fetch(path).catch(() => null);
  if (!response)
    throw new Error('The server does not answer. Is `onepath dashboard` still running?');
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

/** @param {HistoryEntry} entry */
function entryView(entry) {
  const progress = entry.state === 'finished' ? [] : [progressView({...entry, ...entry.summary})];
  return [runHeading(entry.summary), ...progress, ...runView(entry.summary)];
}

/**
 * @param {string[]} names none for the list of runs
 * @param {string[]} answers
 */
function viewOf(names, answers) {
  if (names.length === 0) return runList.show(JSON.parse(answers[0]));
  /** @type {HistoryEntry[]} */
  const entries = answers.map(answer => JSON.parse(answer));
  if (entries.length === 1) return entryView(entries[0]);
  return comparisonView(entries.map(
      ({summary}) => ({name: `${summary.pipeline}, ${asDate(summary.started)}`, summary})));
}

async function refresh() {
  const address = location.hash;
  const names = address.split('/').slice(1);
  const paths =
      names.length > 0 ? names.map(name => `api/runs/${encodeURIComponent(name)}`) : ['api/runs'];
  const [view, trouble] =
      ['view', 'trouble'].map(id => /** @type {HTMLElement} */ (document.getElementById(id)));
  try {
    const answers = await Promise.all(paths.map(fetchText));
    trouble.textContent = '';
    if (address !== location.hash || lastShown === `${address} ${answers}`) return;
    lastShown = `${address} ${answers}`;
    const parts = viewOf(names, answers);
    if (parts[0] !== view.firstChild)
      view.replaceChildren(...parts);  // which would close an open menu
  } catch (error) {
    trouble.textContent = error instanceof Error ? error.message : String(error);
    if (address !== location.hash || lastShown.startsWith(`${address} `)) return;
    lastShown = '';
    view.replaceChildren();  // it was of another address
  }
}

async function keepRefreshing() {
  if (!document.hidden) await refresh();
  setTimeout(keepRefreshing, 1000);
}

addEventListener('hashchange', refresh);
keepRefreshing();
