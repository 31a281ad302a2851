// Figures in words, as the command line gives them.
'use strict';

/** @type {readonly Phase[]} */
const phases = ['read', 'upload', 'compute', 'download', 'write'];

/** @type {(part: number, whole: number) => number} */
const ratio = (part, whole) => whole > 0 ? part / whole : 0;

/** @type {(number: number) => string} */
const threeDigits = number => number.toFixed(number === 0 || number >= 99.95 ? 0 :
                                                 number >= 9.995             ? 1 :
                                                                               2);

const countFormat = new Intl.NumberFormat('en-US', {maximumFractionDigits: 0});

/** @type {(count: number) => string} */
const asCount = count => countFormat.format(count);

/** @type {(percent: number) => string} */
const asShare = percent => `${percent.toFixed(percent < 10 ? 1 : 0)}%`;

/** @type {(gbps: number) => string} */
const asBandwidth = gbps => `${Number(gbps.toPrecision(3))} GB/s`;

/** @param {number} ms */
function asTime(ms) {
  if (ms < 999.5) return `${threeDigits(ms)} ms`;
  if (ms < 59950) return `${threeDigits(ms / 1000)} s`;
  const seconds = Math.round(ms / 1000);
  /** @type {(number: number) => string} */
  const rest = number => String(Math.floor(number) % 60).padStart(2, '0');
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${rest(seconds)} s`;
  return `${Math.floor(seconds / 3600)} h ${rest(seconds / 60)} min`;
}

/** @param {number} mb */
function asSize(mb) {
  if (mb * 1024 < 1) return `${Math.round(mb * 2 ** 20)} B`;
  if (mb < 1) return `${threeDigits(mb * 1024)} kB`;
  return mb < 1024 ? `${threeDigits(mb)} MB` : `${threeDigits(mb / 1024)} GB`;
}

/** @param {number} eachSecond */
function asRate(eachSecond) {
  if (eachSecond >= 1e6) return `${threeDigits(eachSecond / 1e6)} M/s`;
  return eachSecond >= 1e3 ? `${threeDigits(eachSecond / 1e3)} k/s` :
                             `${threeDigits(eachSecond)}/s`;
}

/** @param {string} timestamp */
function asDate(timestamp) {
  const date = new Date(timestamp);
  if (Number.isNaN(date.getTime())) return timestamp;
  return date.toLocaleString(undefined, {dateStyle: 'medium', timeStyle: 'medium'});
}

/** @type {(run: {totals: Totals, wall_ms: number}) => number} */
const itemsPerSecond = run => ratio(run.totals.items * 1000, run.wall_ms);

/** @type {(step: {id: string, op: string}) => string} */
const stepLabel = step => step.id ? `${step.op} '${step.id}'` : step.op;
