// UDP round trips, with 32 datagrams in flight.
const dgram = require('node:dgram');

const trips = 30_000;
const server = dgram.createSocket('udp4', (message, { port, address }) => server.send(message, port, address));

server.bind(0, '127.0.0.1', () =>
  require('./measure.cjs')(async () => {
    const { port } = server.address();
    const client = dgram.createSocket('udp4');
    const send = () => client.send('requests.count:1|c', port, '127.0.0.1');
    let received = 0;
    for (let i = 0; i < 32; i++) send();
    await new Promise((done) => client.on('message', () => (++received < trips ? send() : done())));
    client.close();
    server.close();
    return trips;
  }),
);
