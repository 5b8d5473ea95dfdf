/** The checks that set Gameplane beside a peer, in the order of the run. */
export function peerChecks(benchmarks) {
  return benchmarks.flatMap(({ checks = [] }) => checks.filter(({ peer }) => peer));
}

export function peerTable(checks) {
  const rows = checks.map(({ work, peer, value, atMost, atLeast, aim, isMet }) => [
    work,
    peer,
    `${value.toFixed(2)}x ${atMost === undefined ? 'its speed' : 'its time'}`,
    atMost === undefined ? `at least ${atLeast}x` : `at most ${atMost}x`,
    `${aim}x`,
    isMet ? 'met' : 'MISSED',
  ]);
  const table = [['Work', 'Beside', 'Result', 'Target', 'Aim', ''], ...rows];
  const widths = table[0].map((_, column) => Math.max(...table.map((row) => row[column].length)));
  const align = (row) => row.map((cell, column) => cell.padEnd(widths[column])).join('  ');
  return table.map((row) => align(row).trimEnd()).join('\n');
}
