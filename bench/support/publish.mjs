// Puts measured rows into the docs.
import { readFileSync, writeFileSync } from 'node:fs';

const COLOURS = { eddy: '#2563eb', bun: '#d97706', deno: '#64748b' };

const figure = (value) => value?.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 3 }) ?? '-';
const ratio = (value) => (value ? `${value.toFixed(2)}x` : '-');

function table(rows, runtimes, withTargets) {
  const peers = runtimes.slice(1);
  const titled = (name) => name[0].toUpperCase() + name.slice(1);
  const titles = [
    'Row',
    'Unit',
    ...runtimes.map(titled),
    ...peers.map((peer) => `Over ${titled(peer)}`),
    ...(withTargets ? ['Target over Node'] : []),
  ];
  const lines = rows.map(([name, { unit, figures, ratios, target }]) => [
    name,
    unit,
    ...runtimes.map((runtime) => figure(figures[runtime])),
    ...peers.map((peer) => ratio(ratios[peer])),
    ...(withTargets ? [`${target}x${ratios.node >= target ? '' : ', missed'}`] : []),
  ]);
  const means = peers.map((peer) => {
    const logs = rows
      .map(([, { ratios }]) => ratios[peer])
      .filter(Boolean)
      .map(Math.log);
    return ratio(Math.exp(logs.reduce((a, b) => a + b, 0) / logs.length));
  });
  lines.push(['geometric mean', '', ...runtimes.map(() => ''), ...means, ...(withTargets ? [''] : [])]);
  return [titles, titles.map(() => '---'), ...lines].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** Replaces what stands between `<!-- NAME -->` and `<!-- end -->`. */
export function writeTables(file, results) {
  const { headline = [], wide = [] } = Object.groupBy(Object.entries(results), ([, { target }]) =>
    target ? 'headline' : 'wide',
  );
  const measured = (rows) =>
    ['eddy', 'node', 'bun', 'deno'].filter((name) => rows.some(([, { figures }]) => name in figures));
  const tables = { headline: table(headline, measured(headline), true), wide: table(wide, measured(wide), false) };
  const text = readFileSync(file, 'utf8');
  writeFileSync(
    file,
    text.replace(
      /<!-- (headline|wide) -->.*?<!-- end -->/gs,
      (_, name) => `<!-- ${name} -->\n${tables[name]}\n<!-- end -->`,
    ),
  );
}

/** The rows that have a target, each runtime as a multiple of Node. */
export function drawChart(results) {
  const rows = Object.entries(results).filter(([, { target, ratios }]) => target && ratios.node);
  const [left, top, scale, step, most] = [130, 44, 66, 27, 10];
  const bars = rows.flatMap(([name, { ratios }], row) => {
    const y = top + row * step;
    const overNode = { eddy: ratios.node, bun: ratios.node / ratios.bun, deno: ratios.node / ratios.deno };
    const each = Object.entries(overNode)
      .filter(([, value]) => value < Infinity)
      .map(([runtime, value], i) => {
        const width = (Math.min(value, most) * scale).toFixed(1);
        const label =
          runtime === 'eddy'
            ? `<text x="${left + Number(width) + 4}" y="${y + 8}" fill="${COLOURS.eddy}">${value.toFixed(1)}x</text>`
            : '';
        return `<rect x="${left}" y="${y + (i ? 5 + i * 5 : 0)}" width="${width}" height="${i ? 4 : 9}" fill="${COLOURS[runtime]}"/>${label}`;
      });
    return [`<text x="${left - 8}" y="${y + 13}" text-anchor="end">${name}</text>`, ...each];
  });
  const legend = Object.entries(COLOURS).map(
    ([name, colour], i) =>
      `<rect x="${420 + i * 70}" y="13" width="10" height="10" fill="${colour}"/><text x="${434 + i * 70}" y="22">${name}</text>`,
  );
  const bottom = top + rows.length * step;
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 840 ${bottom + 20}" font-family="sans-serif" font-size="12" role="img">
<title>Eddy, Bun and Deno as multiples of Node</title>
<rect width="100%" height="100%" fill="#fff"/>
<text x="${left}" y="22" font-weight="bold">Times better than Node (longer is better)</text>
${[...legend, ...bars].join('\n')}
<path d="M${left + scale} ${top - 6}V${bottom}" stroke="#0f172a" stroke-dasharray="3"/>
<text x="${left + scale}" y="${bottom + 13}" text-anchor="middle">Node</text>
</svg>
`;
}
