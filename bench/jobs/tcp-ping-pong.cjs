// 64-byte round trips on 32 connections, client and server in one process.
const net = require('node:net');
const server = net.createServer((socket) => socket.pipe(socket));
server.listen(0, '127.0.0.1', () =>
  require('./measure.cjs')(async () => {
    const trips = 2000,
      message = Buffer.alloc(64, 1);
    await Promise.all(
      Array.from(
        { length: 32 },
        () =>
          new Promise((done) => {
            let bytes = 0;
            const socket = net.connect(server.address().port, '127.0.0.1', () => socket.write(message));
            socket.on('data', (data) => {
              bytes += data.length;
              if (bytes === trips * 64) socket.end(done);
              else if (bytes % 64 === 0) socket.write(message);
            });
          }),
      ),
    );
    server.close();
    return 32 * trips;
  }),
);
