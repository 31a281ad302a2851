// Runs side by side.
'use strict';

/**
 * @typedef {[label: string, get: (run: Summary) => number, format: (value: number) => string]}
 * Figure
 */

/**
 * Those that are 0 in every run are left out.
 * @param {Summary[]} runs
 */
function figuresToCompare(runs) {
  const steps = new Set(runs.flatMap(run => run.steps.map(stepLabel)));
  /** @type {(run: Summary, label: string) => number} */
  const stepMs = (run, label) =>
      run.steps.reduce((ms, step) => ms + (stepLabel(step) === label ? step.ms : 0), 0);
  /** @type {Figure[]} */
  const figures = [
    ['Wall time', run => run.wall_ms, asTime],
    ['Jobs done', run => run.totals.ok, asCount],
    ['Jobs failed', run => run.totals.failed, asCount],
    ['Items', itemsPerSecond, asRate],
    ['Peak memory', run => run.host.peak_memory_mb, asSize],
  ];
  for (const phase of phases) figures.push([phase, run => run.totals.phases_ms[phase], asTime]);
  for (const label of steps) figures.push([label, run => stepMs(run, label), asTime]);
  figures.push(
      ['Uploaded', run => run.transfers.total_upload_mb, asSize],
      ['Upload bandwidth', run => run.transfers.avg_upload_bandwidth_gbps, asBandwidth],
      ['Downloaded', run => run.transfers.total_download_mb, asSize],
      ['Download bandwidth', run => run.transfers.avg_download_bandwidth_gbps, asBandwidth],
      ['Redundant', run => run.transfers.redundant_uploads_mb, asSize],
      ['Device busy', run => run.device_busy_pct, asShare],
      ['Exposed transfers', run => run.exposed_transfer_pct, asShare]);
  return figures.filter(([, get]) => runs.some(run => get(run) > 0));
}

/**
 * With its change from the first run's.
 * @param {Figure} figure
 * @param {Summary} run
 * @param {Summary} first
 */
function comparedFigure([, get, format], run, first) {
  const change = Math.round(100 * (ratio(get(run), get(first)) - 1));
  const isTold = get(first) > 0 && change !== 0 && format !== asShare;
  return html(
      'span', {},
      isTold && html('span', {class: 'note'}, `${change > 0 ? '+' : '−'}${Math.abs(change)}% `),
      format(get(run)));
}

/** @param {NamedRun[]} runs */
function comparisonView(runs) {
  const summaries = runs.map(run => run.summary);
  /** @type {Column<Figure>[]} */
  const columns = [{title: '', kind: 'text', cell: ([label]) => label}];
  for (const {name, summary} of runs) {
    columns.push({
      title: name,
      kind: 'number',
      cell: figure => comparedFigure(figure, summary, summaries[0])
    });
  }
  const longest = Math.max(...summaries.map(run => run.wall_ms));
  const details = runs.map(({name, summary}) => html('div', {class: 'stack'}, html('h3', {}, name),
                                                     timelineCard({...summary, wall_ms: longest}),
                                                     phasesCard(summary), adviceCard(summary)));
  return [card('Comparison', table(columns, figuresToCompare(summaries))), sideBySide(...details)];
}
