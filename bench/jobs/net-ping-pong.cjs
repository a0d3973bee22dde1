// Short text messages back and forth on 16 connections.
const net = require('node:net');

const server = net.createServer((socket) => socket.on('data', (data) => socket.write(data)));
const converse = (trips) =>
  new Promise((done) => {
    let left = trips;
    const socket = net.connect(server.address().port, '127.0.0.1').setEncoding('utf8');
    socket.on('data', () => (--left > 0 ? socket.write('PING\r\n') : socket.end(done))).write('PING\r\n');
  });

server.listen(0, '127.0.0.1', () =>
  require('./measure.cjs')(async () => {
    await Promise.all(Array(16).fill(1500).map(converse));
    server.close();
    return 16 * 1500;
  }),
);
