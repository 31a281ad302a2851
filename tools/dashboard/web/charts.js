// Charts in SVG. A mark's class gives its colour, and its title shows when it is pointed at.
'use strict';

/** @typedef {{kind: string, value: number, title: string}} Mark */

/**
 * Marks from left to right, after a gap of `from`, in a bar that stands for `whole`.
 * @param {Mark[]} marks
 * @param {number} whole
 */
function stackedBar(marks, whole, from = 0) {
  let x = 100 * ratio(from, whole);
  const parts = marks.filter(mark => mark.value > 0).map(({kind, value, title}) => {
    const width = 100 * ratio(value, whole);
    const part =
        svg('rect', {class: kind, x: `${x}%`, width: `${Math.max(width, 0.3)}%`, height: '100%'},
            svg('title', {}, title));
    x += width;
    return part;
  });
  return svg('svg',
             {class: 'bar', role: 'img', 'aria-label': marks.map(mark => mark.title).join(', ')},
             ...parts);
}

/** @type {(ms: Record<Phase, number>) => Mark[]} */
const phaseMarks = ms =>
    phases.map(phase => ({kind: phase, value: ms[phase], title: `${phase}: ${asTime(ms[phase])}`}));

/** @param {Record<Phase, number>} ms */
function phaseBar(ms) {
  return stackedBar(phaseMarks(ms), phases.reduce((sum, phase) => sum + ms[phase], 0));
}

/**
 * Round numbers from 0 to `most`.
 * @param {number} most
 * @param {number} count
 */
function ticksUpTo(most, count) {
  if (!(most > 0)) return [0];
  const power = 10 ** Math.floor(Math.log10(most / count));
  const step = power * ([1, 2, 5].find(factor => most / (power * factor) <= count) ?? 10);
  return Array.from({length: Math.floor(most / step) + 1}, (_, i) => i * step);
}

/**
 * @typedef {object} Lane
 * @property {string} kind
 * @property {string} label
 * @property {number[]} values one for each bin
 * @property {number} top the value at the lane's full height
 * @property {(value: number) => string} format
 */

/**
 * Lanes over one time axis.
 * @param {string} name
 * @param {Lane[]} lanes
 * @param {number} binMs
 * @param {number} wallMs
 */
function laneChart(name, lanes, binMs, wallMs) {
  const height = 34;
  const spanMs = Math.max(wallMs, ...lanes.map(lane => lane.values.length * binMs));
  /** @type {(ms: number) => string} */
  const x = ms => `${100 * ratio(ms, spanMs)}%`;
  const ticks = ticksUpTo(spanMs, 6);

  const rows = lanes.flatMap(lane => {
    const grid = ticks.map(ms => svg('line', {class: 'grid', x1: x(ms), x2: x(ms), y2: height}));
    const bars = lane.values.map((value, bin) => {
      if (value <= 0) return null;
      const size = Math.max(1, height * Math.min(1, ratio(value, lane.top)));
      const place = {x: x(bin * binMs), width: x(binMs), y: height - size, height: size};
      return svg('rect', {class: lane.kind, ...place},
                 svg('title', {}, `${asTime(bin * binMs)}: ${lane.format(value)}`));
    });
    return [
      swatch(lane.kind, lane.label),
      svg('svg', {class: 'lane', height, role: 'img', 'aria-label': `${name}: ${lane.label}`},
          ...grid, ...bars),
      html('span', {class: 'note top'}, lane.format(lane.top)),
    ];
  });
  const labels =
      ticks.map(ms => svg('text', {x: x(ms), y: 12, 'text-anchor': 'middle'}, asTime(ms)));
  return html('div', {class: 'lanes'}, ...rows, html('span'),
              svg('svg', {class: 'axis', height: 16}, ...labels));
}

/**
 * A column of stacked marks for each run, from the oldest, which links to that run.
 * @param {string} name
 * @param {{marks: Mark[], link: string}[]} columns
 * @param {(value: number) => string} format
 */
function columnChart(name, columns, format) {
  const [top, height] = [8, 130];
  const most =
      Math.max(...columns.map(({marks}) => marks.reduce((sum, mark) => sum + mark.value, 0)));
  /** @type {(value: number) => number} */
  const y = value => top + height * (1 - ratio(value, most));
  const slot = 100 / Math.max(columns.length, 12);
  const ticks = ticksUpTo(most, 4);

  const stacks = columns.map(({marks, link}, i) => {
    let sum = 0;
    return svg('a', {href: link}, ...marks.map(({kind, value, title}) => {
      sum += value;
      const place =
          {x: `${slot * (i + 0.1)}%`, width: `${slot * 0.8}%`, y: y(sum), height: y(0) - y(value)};
      return svg('rect', {class: kind, ...place}, svg('title', {}, title));
    }));
  });
  const grid =
      ticks.map(value => svg('line', {class: 'grid', x2: '100%', y1: y(value), y2: y(value)}));
  const labels = ticks.map(
      value => svg('text', {x: '100%', y: y(value) + 4, 'text-anchor': 'end'}, format(value)));
  const size = {height: height + 2 * top};
  return html('div', {class: 'columns'}, svg('svg', {class: 'axis', ...size}, ...labels),
              svg('svg', {role: 'img', 'aria-label': name, ...size}, ...grid, ...stacks));
}
