// An extension that reports on its extension host: one line of JSON for each byte that the benchmark sends.
const { subscribe } = require('node:diagnostics_channel');
const { connect } = require('node:net');

exports.activate = () => {
  const children = [];
  subscribe('child_process', (started) => children.push(started.process));
  const socket = connect(Number(process.env.BENCH_PROBE_PORT), '127.0.0.1');
  socket.on('error', () => {});
  socket.on('data', () => {
    const { user, system } = process.cpuUsage();
    const marks = globalThis.MonacoPerformanceMarks.getMarks();
    const spawns = children.map(({ spawnargs }) => spawnargs?.join(' '));
    const report = { at: performance.now(), cpuMs: (user + system) / 1000, spawns, marks };
    socket.write(`${JSON.stringify(report)}\n`);
  });
};
