import { Callbacks, Client } from '@colyseus/sdk';

/** Joins players who call `hear` with the first one's shield, and gives the function that sets it. */
export async function join(url, count, hear) {
  const client = new Client(url);
  for (let index = 0; index < count; index += 1) {
    const room = await client.joinOrCreate('arena', { player: `player-${index}` });
    while (!room.state?.players?.has('player-0'))
      await new Promise((resolve) => room.onStateChange.once(resolve));
    Callbacks.get(room).listen(room.state.players.get('player-0'), 'shield', (value) => hear(index, value));
  }
  const commander = await client.joinOrCreate('arena', {});
  return (value) => commander.send('setShield', { player: 'player-0', value });
}
