// The dashboard's first page: the live runs, the trends, and a list to compare from.
'use strict';

/** @type {(run: RunInBrief) => string} */
const linkTo = run => `#run/${run.name}`;

/** @type {(run: Progress & {totals: Totals, wall_ms: number}) => HTMLElement} */
function progressView(run) {
  const left = run.done_pct > 0 && `about ${asTime(run.wall_ms * (100 / run.done_pct - 1))} left`;
  const wasStopped = run.state === 'interrupted';
  const ended = run.totals.jobs - (wasStopped ? run.totals.failed : 0);
  const facts = [
    asShare(run.done_pct), `${asCount(ended)} of ${asCount(run.planned_jobs)} jobs`,
    run.totals.failed > 0 &&
        `${asCount(run.totals.failed)} failed${wasStopped ? ' or stopped' : ''}`,
    `${asRate(itemsPerSecond(run))} items`, run.state === 'running' ? left : run.state
  ];
  return html('div', {class: 'progress'}, html('progress', {max: 100, value: run.done_pct}),
              note(facts.filter(Boolean).join(' · ')));
}

/** @param {RunInBrief[]} runs */
function liveCard(runs) {
  const rows = runs.map(run => html('div', {}, html('a', {href: linkTo(run)}, run.pipeline),
                                    ` on ${run.host}`, progressView(run)));
  return card('Running', ...rows, runs.length === 0 && note('Nothing is running.'));
}

/**
 * @param {RunInBrief[]} runs the newest first
 */
function trendCharts(runs) {
  const shown =
      runs.filter(run => run.state === 'finished' && run.totals.ok > 0).slice(0, 60).reverse();
  if (shown.length === 0) return note('No run has finished yet.');
  /** @type {(run: RunInBrief) => string} */
  const about = run => `${run.pipeline}, ${asDate(run.started)}`;
  const rates = shown.map(run => {
    const value = itemsPerSecond(run);
    return {
      link: linkTo(run),
      marks: [{kind: 'rate', value, title: `${about(run)}: ${asRate(value)}`}]
    };
  });
  const times = shown.map(run => {
    const marks = phaseMarks(run.totals.phases_ms);
    const scale = ratio(run.wall_ms, marks.reduce((sum, mark) => sum + mark.value, 0));
    return {
      link: linkTo(run),
      marks: marks.map(
          mark => ({...mark, value: mark.value * scale, title: `${about(run)}: ${mark.title}`}))
    };
  });
  return sideBySide(
      html('div', {}, html('h3', {}, 'Items a second'),
           columnChart('Items a second', rates, asRate)),
      html('div', {}, html('h3', {}, 'Wall time, split as the phases are'),
           columnChart('Wall time', times, asTime),
           html('p', {class: 'legend'}, ...phases.map(phase => swatch(phase, phase)))));
}

// It keeps what the user has chosen, and redraws only the parts that have changed.
class RunListView {
  constructor() {
    /** @type {Overview} */
    this.overview = {folder: '', runs: [], problems: [], unlisted: 0};
    /** @type {string[]} */
    this.chosen = [];
    this.pipeline = '';
    this.drawn = '';
    this.live = html('div');
    this.past = html('div', {class: 'stack'});
  }

  /** @param {Overview} overview */
  show(overview) {
    this.overview = overview;
    this.live.replaceChildren(liveCard(overview.runs.filter(run => run.state === 'running')));
    const shape =
        JSON.stringify([overview.runs.map(run => [run.name, run.state]), overview.problems]);
    if (shape !== this.drawn) this.drawPast();
    this.drawn = shape;
    return [this.live, this.past];
  }

  drawPast() {
    const {runs, problems, unlisted, folder} = this.overview;
    this.chosen = this.chosen.filter(name => runs.some(run => run.name === name));
    const shown = runs.filter(run => !this.pipeline || run.pipeline === this.pipeline);
    const compare = html('button', {}, 'Compare');
    compare.disabled = this.chosen.length !== 2;
    compare.onclick = () => location.hash = `compare/${[...this.chosen].sort().join('/')}`;
    const cards = [
      card('Trends', html('div', {class: 'controls'}, this.pipelinePicker()), trendCharts(shown)),
      card('Runs', html('div', {class: 'controls'}, compare, note('Tick two runs.')),
           runs.length > 0 ? this.runTable(shown, compare) :
                             note(`Record one with: onepath run … --history ${folder}`),
           unlisted > 0 && note(`And ${asCount(unlisted)} older ones.`)),
    ];
    if (problems.length > 0) {
      cards.push(card('Entries that cannot be read',
                      table(
                          [
                            {title: 'File', kind: 'text', cell: one => one.name},
                            {title: 'Cause', kind: 'text', cell: one => one.cause}
                          ],
                          problems)));
    }
    this.past.replaceChildren(...cards);
  }

  pipelinePicker() {
    const names = [...new Set(this.overview.runs.map(run => run.pipeline))].filter(Boolean).sort();
    const picker =
        html('select', {'aria-label': 'Pipeline'}, html('option', {value: ''}, 'All pipelines'),
             ...names.map(name => html('option', {value: name}, name)));
    picker.value = this.pipeline;
    picker.onchange = () => {
      this.pipeline = picker.value;
      this.drawPast();
    };
    return picker;
  }

  /**
   * @param {RunInBrief[]} runs
   * @param {HTMLButtonElement} compare
   */
  runTable(runs, compare) {
    /** @param {RunInBrief} run */
    const tick = run => {
      const box = html(
          'input', {type: 'checkbox', 'aria-label': `Choose the run of ${asDate(run.started)}`});
      box.checked = this.chosen.includes(run.name);
      box.onchange = () => {
        this.chosen = box.checked ? [...this.chosen, run.name] :
                                    this.chosen.filter(name => name !== run.name);
        compare.disabled = this.chosen.length !== 2;
      };
      return box;
    };
    /** @type {(cell: (run: RunInBrief) => Content) => (run: RunInBrief) => Content} */
    const onceEnded = cell => run => run.state !== 'running' && cell(run);
    return table(
        [
          {title: '', cell: tick},
          {title: 'Started', cell: run => html('a', {href: linkTo(run)}, asDate(run.started))},
          {title: 'Pipeline', kind: 'text', cell: run => run.pipeline},
          {title: 'State', cell: run => html('span', {class: run.state}, run.state)},
          {title: 'Done', kind: 'number', cell: onceEnded(run => asCount(run.totals.ok))},
          {title: 'Failed', kind: 'number', cell: onceEnded(run => asCount(run.totals.failed))},
          {title: 'Time', kind: 'number', cell: onceEnded(run => asTime(run.wall_ms))},
          {title: 'Items', kind: 'number', cell: onceEnded(run => asRate(itemsPerSecond(run)))},
          {title: 'Advice', kind: 'number', cell: onceEnded(run => asCount(run.recommendations))},
          {title: 'Phases', kind: 'chart', cell: onceEnded(run => phaseBar(run.totals.phases_ms))},
        ],
        runs);
  }
}
