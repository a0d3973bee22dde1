// Copies the licence of Eddy, of the conda package behind each library, and of the npm packages that it embeds.
//
//   node tools/collect-licences.mjs FOLDER LIBRARY...
import { cpSync, existsSync, globSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import path from 'node:path';

const root = path.resolve(import.meta.dirname, '..');
const prefix = realpathSync(process.env.EDDY_PREFIX);
const [output, ...libraries] = process.argv.slice(2);
const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));
const index = [];

function collect({ name, version, license }, folder, patterns, help) {
  const texts = existsSync(folder) ? globSync(patterns, { cwd: folder }) : [];
  // SQLite is in the public domain.
  if (texts.length === 0 && license !== 'blessing') {
    console.error(`Cannot find the licence of ${name}. ${help}`);
    process.exit(1);
  }
  for (const text of texts) {
    cpSync(path.join(folder, text), path.join(output, name, path.basename(text)), {
      recursive: true,
      dereference: true,
    });
  }
  index.push(`${name} ${version}: ${license}\n`);
}

mkdirSync(output, { recursive: true });
cpSync(`${root}/LICENSE`, `${output}/LICENSE`);

// The engine and some others are loaded from copies of those in lib/.
const original = (library) => realpathSync(`${prefix}/lib/${path.basename(library)}`);
const wanted = new Set(libraries.map((library) => path.relative(prefix, original(library))));
for (const record of globSync(`${prefix}/conda-meta/*.json`).sort().map(readJson)) {
  if (record.files.filter((file) => wanted.delete(file)).length === 0) continue;
  // Conda keeps a licence in its package cache, not in the environment.
  const help = `If conda's cache has been cleaned, remove ${prefix} and run this again.`;
  collect(record, record.extracted_package_dir, ['info/licenses/*', 'share/licenses/*/*'], help);
}
if (wanted.size > 0) throw new Error(`No package owns ${[...wanted].join(', ')}`);

for (const [place, { dev }] of Object.entries(readJson(`${root}/package-lock.json`).packages)) {
  if (dev || place === '') continue;
  const folder = `${root}/${place}`;
  collect(readJson(`${folder}/package.json`), folder, ['LICEN[CS]E*'], 'Its npm package has none.');
}
writeFileSync(`${output}/INDEX`, index.join(''));
