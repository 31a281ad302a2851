// One run's summary.
'use strict';

/** @type {(label: string, value: string, detail: string) => HTMLElement} */
const tile = (label, value, detail) =>
    html('div', {class: 'tile'}, note(label), html('strong', {}, value), note(detail));

/** @param {Summary} run */
function runHeading(run) {
  const devices = new Set(run.host.devices.map(device => String(device.name ?? 'a device')));
  const facts = [
    asDate(run.started), run.host.name, `${run.host.threads} threads`, ...devices,
    run.interrupted && 'interrupted'
  ];
  return html('header', {}, html('h1', {}, run.pipeline || 'A run'),
              note(facts.filter(Boolean).join(' · ')));
}

/** @param {Summary} run */
function runTiles(run) {
  const {totals, transfers} = run;
  const paths =
      Object.entries(totals.backends).map(([name, jobs]) => `${asCount(jobs)} on ${name}`);
  const hasCopies = transfers.total_uploads + transfers.total_downloads > 0;
  return html(
      'div', {class: 'tiles'},
      tile('Wall time', asTime(run.wall_ms), `peak memory ${asSize(run.host.peak_memory_mb)}`),
      tile('Jobs done', asCount(totals.ok),
           `${asCount(totals.failed)} failed, ${asCount(totals.skipped)} skipped`),
      tile('Items', asRate(itemsPerSecond(run)), [asCount(totals.items), ...paths].join('; ')),
      hasCopies &&
          tile('Device busy', asShare(run.device_busy_pct),
               `only copying ${asShare(run.exposed_transfer_pct)}`),
      hasCopies &&
          tile('Copied', asSize(transfers.total_transfer_mb),
               `${asSize(transfers.redundant_uploads_mb)} redundant`));
}

/** @param {Summary} run */
function adviceCard({bottleneck, recommendations, wall_ms}) {
  const what = bottleneck?.phase === 'other' ? 'start-up, planning and waiting' : bottleneck?.phase;
  const advice =
      recommendations.map(one => html('div', {class: 'advice'}, html('h3', {}, one.title),
                                      note(`would save about ${asTime(one.saving_ms)} (${
                                          asShare(100 * ratio(one.saving_ms, wall_ms))})`),
                                      html('p', {}, html('b', {}, 'Evidence: '), one.evidence),
                                      html('p', {}, html('b', {}, 'Remedy: '), one.remedy)));
  return card('Bottleneck and recommendations',
              bottleneck &&
                  html('p', {}, html('b', {}, what), bottleneck.step && ` (${bottleneck.step})`,
                       ` accounts for ${asShare(bottleneck.wall_pct)} of the run.`),
              ...advice, advice.length === 0 && note('No recommendations.'));
}

/** @param {Summary} run */
function timelineCard({timeline, wall_ms, settings}) {
  if (!settings.tracking || timeline.jobs_ms.length === 0)
    return card('Timeline', note('Nothing was tracked.'));
  const lanes = [...phases, /** @type {const} */ ('jobs')].map(kind => {
    const values = timeline[`${kind}_ms`].map(ms => ratio(ms, timeline.bin_ms));
    const top = Math.max(1, ...values.map(value => Math.ceil(value - 0.01)));
    /** @type {(value: number) => string} */
    const format = value => `${Number(value.toPrecision(3))} at once`;
    return {kind, label: kind === 'jobs' ? 'in flight' : kind, values, top, format};
  });
  const used = lanes.filter(lane => lane.values.some(value => value > 0));
  return card('Timeline', laneChart('Timeline', used, timeline.bin_ms, wall_ms));
}

/** @param {Summary} run */
function phasesCard({totals, phases_pct}) {
  return card('Phases', phaseBar(totals.phases_ms),
              table(
                  [
                    {title: 'Phase', cell: phase => swatch(phase, phase)},
                    {title: 'Time', kind: 'number', cell: phase => asTime(totals.phases_ms[phase])},
                    {title: 'Share', kind: 'number', cell: phase => asShare(phases_pct[phase])},
                  ],
                  phases));
}

/** @param {Summary} run */
function stepsCard({steps}) {
  const most = Math.max(...steps.map(step => step.ms));
  return card('Steps',
              table(
                  [
                    {title: 'Step', kind: 'text', cell: stepLabel},
                    {title: 'Runs', kind: 'number', cell: step => asCount(step.runs)},
                    {title: 'Time', kind: 'number', cell: step => asTime(step.ms)},
                    {
                      title: '',
                      kind: 'chart',
                      cell: step => stackedBar(
                          [{kind: step.phase, value: step.ms, title: asTime(step.ms)}], most)
                    },
                  ],
                  steps));
}

/** @param {Summary} run */
function bandwidthCard({transfers, timeline, wall_ms, settings}) {
  if (transfers.total_uploads + transfers.total_downloads === 0) {
    return card('Bandwidth',
                note(settings.tracking ? 'Nothing was copied to or from a device.' :
                                         'Transfers were not tracked.'));
  }
  const directions =
      /** @type {const} */ ([
        'upload', 'download'
      ]).map(kind => ({
               kind,
               count: transfers[`total_${kind}s`],
               mb: transfers[`total_${kind}_mb`],
               gbps: transfers[`avg_${kind}_bandwidth_gbps`],
               values: timeline[`${kind}_mb`].map(
                   (mb, bin) => ratio(mb * 2 ** 20 / 1e6, timeline[`${kind}_ms`][bin])),
             }));
  const link = transfers.link_gbps;
  const top = link ?? Math.max(...directions.flatMap(one => [one.gbps, ...one.values]));
  const lanes =
      directions.map(({kind, values}) => ({kind, label: kind, values, top, format: asBandwidth}));
  return card(
      'Bandwidth',
      table(
          [
            {title: '', cell: one => swatch(one.kind, `${one.kind}s`)},
            {title: 'Count', kind: 'number', cell: one => asCount(one.count)},
            {title: 'Size', kind: 'number', cell: one => asSize(one.mb)},
            {title: 'Bandwidth', kind: 'number', cell: one => asBandwidth(one.gbps)},
            {
              title: link ? `Of the link's ${asBandwidth(link)}` : '',
              kind: 'chart',
              cell: ({kind, gbps}) =>
                  stackedBar([{kind, value: gbps, title: asShare(100 * ratio(gbps, top))}], top)
            },
          ],
          directions),
      timeline.upload_mb.length > 0 && laneChart('Bandwidth', lanes, timeline.bin_ms, wall_ms),
      note(`Redundant uploads: ${asCount(transfers.redundant_uploads)}, with ` +
           `${asShare(transfers.potential_savings_pct)} of the uploaded bytes. Cache hits: ` +
           `${asCount(transfers.cache_hits)}; misses: ${asCount(transfers.cache_misses)}.`));
}

/** @param {Summary} run */
function hotDataCard({transfers, settings}) {
  if (transfers.hot_data.length === 0) {
    return card('Hot data',
                note(`No data was used on a device ${settings.hot_threshold} times or more.`));
  }
  return card('Hot data',
              table(
                  [
                    {title: 'Data', kind: 'text', cell: data => data.key},
                    {title: 'Size', kind: 'number', cell: data => asSize(data.mb)},
                    {title: 'Uses', kind: 'number', cell: data => asCount(data.uses)},
                    {title: 'Uploads', kind: 'number', cell: data => asCount(data.uploads)},
                    {title: 'Redundant', kind: 'number', cell: data => asSize(data.redundant_mb)},
                  ],
                  transfers.hot_data));
}

/** @param {Summary} run */
function slowestCard({slowest_jobs: jobs}) {
  return card('Slowest jobs',
              jobs.length === 0 ?
                  note('No job has succeeded.') :
                  table(
                      [
                        {title: 'Input', kind: 'text', cell: job => job.input},
                        {title: 'Time', kind: 'number', cell: job => asTime(job.wall_ms)},
                        {
                          title: '',
                          kind: 'chart',
                          cell: job => stackedBar(
                              [{kind: 'jobs', value: job.wall_ms, title: asTime(job.wall_ms)}],
                              jobs[0].wall_ms)
                        },
                      ],
                      jobs));
}

/** @param {Summary} run */
function failuresCard({failures, totals}) {
  if (failures.length === 0) return card('Failures', note('No job has failed.'));
  return card('Failures',
              table(
                  [
                    {title: 'Input', kind: 'text', cell: job => job.input},
                    {title: 'Cause', kind: 'text', cell: job => job.error}
                  ],
                  failures),
              totals.failed > failures.length &&
                  note(`And ${asCount(totals.failed - failures.length)} more.`));
}

/** @type {(run: Summary) => HTMLElement[]} */
const runView = run => [runTiles(run),
                        adviceCard(run),
                        timelineCard(run),
                        sideBySide(phasesCard(run), stepsCard(run)),
                        sideBySide(bandwidthCard(run), hotDataCard(run)),
                        sideBySide(slowestCard(run), failuresCard(run)),
];
