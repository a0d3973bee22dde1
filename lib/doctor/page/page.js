// Runs in the browser, and draws the report from the data in the page. The build bundles it with its libraries.
import flamegraph from 'd3-flame-graph';
import { select } from 'd3-selection';
import uPlot from 'uplot';
import '../../../node_modules/d3-flame-graph/dist/d3-flamegraph.css';
import 'uplot/dist/uPlot.min.css';
import './page.css';

const COLOURS = ['#2563eb', '#d97706', '#059669', '#dc2626', '#7c3aed', '#0891b2', '#94a3b8'];
const report = JSON.parse(document.getElementById('data').textContent);

/** Whatever comes from the program goes in as text. */
function add(parent, tag, text = '', className = '') {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
}

function section(parent, title, note) {
  const element = add(parent, 'section');
  add(element, 'h2', title);
  if (note) add(element, 'p', note, 'note');
  return element;
}

function drawFindings(parent) {
  const element = section(parent, 'Findings', report.findings.length === 0 && 'None.');
  for (const { kind, summary, count, place, source, cause, remedy, firstSeen } of report.findings) {
    const card = add(element, 'article', '', 'finding');
    add(card, 'h3', `${kind}: ${summary}`);
    add(
      card,
      'p',
      `${place}, first at ${(firstSeen / 1000).toFixed(1)} s${count > 1 ? `, ${count} times` : ''}`,
      'note',
    );
    if (source) add(card, 'pre', source);
    add(card, 'p', cause);
    add(card, 'p', remedy, 'remedy');
  }
}

function drawSeries(element, unit, columns) {
  const series = Object.keys(columns).map((label, i) => ({
    label,
    stroke: COLOURS[i],
    fill: `${COLOURS[i]}18`,
    width: 2,
    points: { show: false },
  }));
  const options = {
    width: element.clientWidth,
    height: 190,
    scales: { x: { time: false }, y: { range: (_, __, max) => [0, Math.max(max * 1.1, 1)] } },
    axes: [{ values: (_, ticks) => ticks.map((tick) => `${tick} s`) }, { label: unit, labelSize: 16 }],
    series: [{ label: 'seconds' }, ...series],
  };
  new uPlot(
    options,
    [report.rows.map(({ seconds }) => seconds), ...Object.values(columns).map((read) => report.rows.map(read))],
    element,
  );
}

function drawPhases(element) {
  const total = report.phases.reduce((sum, [, seconds]) => sum + seconds, 0) || 1;
  const table = add(element, 'div', '', 'phases');
  report.phases.forEach(([name, seconds], i) => {
    add(table, 'span', name);
    Object.assign(add(add(table, 'div'), 'div', '', 'bar').style, {
      width: `${(100 * seconds) / total}%`,
      background: COLOURS[i],
    });
    add(table, 'span', `${seconds.toFixed(2)} s`, 'figure');
  });
}

function drawFlames(element) {
  const label = ({ data }) => `${data.name}: ${data.value * report.sampleMilliseconds} ms`;
  const chart = flamegraph()
    .width(element.clientWidth)
    .cellHeight(20)
    .minFrameSize(2)
    .transitionDuration(0)
    .inverted(true)
    .label(label);
  select(add(element, 'div', '', 'flames'))
    .datum(report.flame)
    .call(chart);
}

const main = add(document.body, 'main');
add(main, 'h1', 'Eddy doctor');
add(main, 'p', `${report.command.join(' ')} (process ${report.pid}, ${report.seconds.toFixed(1)} s)`, 'note');
drawFindings(main);
const grid = add(main, 'div', '', 'grid');
const [delay, phases, pool, memory] = [
  section(grid, 'Loop delay', 'How late a timer was.'),
  section(grid, 'Time per phase', 'Where JavaScript ran.'),
  section(grid, 'Pool queues', 'Jobs that waited for a thread.'),
  section(grid, 'Memory', 'Of the process, and of its JavaScript heap.'),
];
drawSeries(delay, 'ms', { delay: (row) => row.delayMs });
drawPhases(phases);
drawSeries(pool, 'jobs', Object.fromEntries(report.lanes.map((name, i) => [name, (row) => row.queued[i]])));
drawSeries(memory, 'MB', { resident: (row) => row.rssMb, heap: (row) => row.heapMb });
drawFlames(section(main, 'Flame graph', 'Width is time on the thread of the loop. Click a call to zoom in.'));
