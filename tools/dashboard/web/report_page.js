// The page that `onepath report --html` writes: one run, or a comparison and then each run.
'use strict';

function showReport() {
  /** @type {PageRun[]} */
  const runs = JSON.parse(document.getElementById('data')?.textContent ?? '[]');
  const chosen = runs.length === 1 ? runs[0] : runs[Number(location.hash.slice(1)) - 1];
  /** @type {(text: string, number: number, isCurrent: boolean) => HTMLElement} */
  const tab = (text, number, isCurrent) =>
      html('a', {href: `#${number}`, 'aria-current': String(isCurrent)}, text);
  const tabs = html('nav', {}, tab('Comparison', 0, !chosen),
                    ...runs.map((run, i) => tab(run.name, i + 1, run === chosen)));
  const view = chosen ? [runHeading(chosen.summary), ...runView(chosen.summary), jobsCard(chosen)] :
                        comparisonView(runs);
  document.title = `${chosen?.name ?? 'Comparison'} · onepath`;
  document.getElementById('page')?.replaceChildren(...runs.length > 1 ? [tabs] : [], ...view);
}

addEventListener('hashchange', showReport);
showReport();
