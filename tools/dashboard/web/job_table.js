// All of a run's jobs, to search and sort. Only one page of them is ever in the document.
'use strict';

/**
 * A job's phases in their order, where it lay in the run. The rest of its time is waiting.
 * @param {JobRow} job
 * @param {number} runMs
 */
function jobBar([, , , , , startMs, wallMs, read, upload, compute, download, write], runMs) {
  const marks = phaseMarks({read, upload, compute, download, write});
  const waitingMs = wallMs - marks.reduce((sum, mark) => sum + mark.value, 0);
  marks.push({kind: 'jobs', value: waitingMs, title: `waiting: ${asTime(Math.max(0, waitingMs))}`});
  return stackedBar(marks, runMs, startMs);
}

/** @param {PageRun} run */
function jobsCard({jobs, summary}) {
  const pageSize = 50;
  const search = html('input', {
    type: 'search',
    placeholder: 'Input, status, backend or error',
    'aria-label': 'Search the jobs'
  });
  const previous = html('button', {}, 'Previous');
  const next = html('button', {}, 'Next');
  const position = html('span', {class: 'note', role: 'status'});
  const list = html('div');
  let sorted = jobs;
  let found = jobs;
  let first = 0;
  let order = {field: -1, sign: 1};

  /**
   * @type {(title: string, field: number, kind: 'number'|'text'|undefined, cell: (job: JobRow) =>
   *     Content) => Column<JobRow>}
   */
  const sortable = (title, field, kind, cell) => {
    const arrow = order.field === field && (order.sign > 0 ? ' ↑' : ' ↓');
    const button = html('button', {class: 'plain'}, title, arrow);
    button.onclick = () => sortBy(field, kind === 'number' ? -1 : 1);
    return {title: button, kind, cell};
  };

  function draw() {
    const page = found.slice(first, first + pageSize);
    position.textContent = page.length === 0 ?
        'No jobs' :
        `${asCount(first + 1)} to ${asCount(first + page.length)} of ${asCount(found.length)}`;
    previous.disabled = first === 0;
    next.disabled = first + pageSize >= found.length;
    list.replaceChildren(table(
        [
          sortable('Input', 0, 'text', job => html('span', {}, job[0], job[3] && note(job[3]))),
          sortable('Status', 1, undefined, job => html('span', {class: job[1]}, job[1])),
          sortable('Backend', 2, undefined, job => job[2]),
          sortable('Items', 4, 'number', job => asCount(job[4])),
          sortable('Start', 5, 'number', job => asTime(job[5])),
          sortable('Time', 6, 'number', job => asTime(job[6])),
          {title: 'In the run', kind: 'chart', cell: job => jobBar(job, summary.wall_ms)},
        ],
        page));
  }

  function filter() {
    const wanted = search.value.trim().toLowerCase();
    found = !wanted ?
        sorted :
        sorted.filter(job => job.slice(0, 4).join('\n').toLowerCase().includes(wanted));
    first = 0;
    draw();
  }

  /** @type {(field: number, firstSign: number) => void} */
  function sortBy(field, firstSign) {
    const sign = order.field === field ? -order.sign : firstSign;
    order = {field, sign};
    sorted = [...jobs].sort((a, b) => a[field] < b[field] ? -sign : a[field] > b[field] ? sign : 0);
    filter();
  }

  /** @param {number} rows */
  function turn(rows) {
    first += rows;
    draw();
  }

  search.oninput = filter;
  previous.onclick = () => turn(-pageSize);
  next.onclick = () => turn(pageSize);
  draw();
  return card('Jobs', html('div', {class: 'controls'}, search, position, previous, next), list);
}
