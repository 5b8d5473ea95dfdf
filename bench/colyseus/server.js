// A room with the sample's vitals for each player, which ticks and patches at the rate that it is given.
import { defineRoom, defineServer, Room } from '@colyseus/core';
import { Encoder, schema, t } from '@colyseus/schema';
import { WebSocketTransport } from '@colyseus/ws-transport';

const tickMs = 1000 / Number(process.argv[2]);
// The whole state of 500 players must fit.
Encoder.BUFFER_SIZE = 256 * 1024;

const Player = schema({ health: t.number(), shield: t.number(), mana: t.number() }, 'Player');
const Arena = schema({ players: t.map(Player) }, 'Arena');

class ArenaRoom extends Room {
  state = new Arena();
  patchRate = tickMs;

  onCreate() {
    this.onMessage('setShield', (_client, { player, value }) => {
      this.state.players.get(player).shield = value;
    });
  }

  onJoin(_client, { player }) {
    if (player) this.state.players.set(player, new Player({ health: 100, shield: 25, mana: 100 }));
  }
}

const transport = new WebSocketTransport();
await defineServer({ greet: false, transport, rooms: { arena: defineRoom(ArenaRoom) } }).listen(
  0,
  '127.0.0.1',
);
console.log(`http://127.0.0.1:${transport.server.address().port}`);
