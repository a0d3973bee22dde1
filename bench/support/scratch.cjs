// A folder for a job's files, which goes when the job ends.
const fs = require('node:fs');
const folder = fs.mkdtempSync(`${require('node:os').tmpdir()}/bench-`);
process.on('exit', () => fs.rmSync(folder, { recursive: true }));

function files(count, size, under = folder) {
  fs.mkdirSync(under, { recursive: true });
  return Array.from({ length: count }, (_, i) => {
    fs.writeFileSync(`${under}/${i}.txt`, 'x'.repeat(size));
    return `${under}/${i}.txt`;
  });
}

/** 100 folders of 20 files, in 10 folders: 2,110 entries. */
function tree() {
  for (let i = 0; i < 100; i++) files(20, 100, `${folder}/tree/${i % 10}/${i}`);
  return `${folder}/tree`;
}

module.exports = { folder, files, tree };
