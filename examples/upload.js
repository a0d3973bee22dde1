// Streams each upload to a file. When the disk is slower than the network, `pipeline` stops reading
// the socket until the file has caught up, so memory stays flat whatever the size.
//
//   eddy examples/upload.js FOLDER
//   curl --upload-file big.iso http://127.0.0.1:3000/
const { randomUUID } = require('node:crypto');
const fs = require('node:fs');
const http = require('node:http');
const os = require('node:os');
const path = require('node:path');
const { pipeline } = require('node:stream/promises');

const folder = process.argv[2] ?? os.tmpdir();

const server = http.createServer(async (request, response) => {
  if (request.method !== 'PUT') return response.writeHead(405, { Allow: 'PUT' }).end();
  const file = fs.createWriteStream(path.join(folder, randomUUID()));
  let waits = 0;
  file.on('drain', () => waits++);
  try {
    await pipeline(request, file);
    response.writeHead(201, { 'Content-Type': 'application/json' });
    response.end(`${JSON.stringify({ file: file.path, bytes: file.bytesWritten, waits })}\n`);
  } catch (error) {
    console.error(`Upload failed: ${error.message}`);
    await fs.promises.rm(file.path, { force: true });
    response.destroy();
  }
});

server.listen(process.env.PORT ?? 3000, '127.0.0.1', () => {
  console.log(`Listening on http://127.0.0.1:${server.address().port}`);
});
